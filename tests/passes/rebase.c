// RECIPE: functions sroa instcombine rebase
// RECIPE: functions sroa instcombine rebase<whole;low>
typedef struct {
    char padding[400];
    int a, b, c, d;
} Far;

// CHECK-LABEL: @rotate(
// CHECK: [[NEAR:%[0-9]+]] = call ptr asm ""
// CHECK: getelementptr i8, ptr [[NEAR]]
__attribute__((noinline)) const Far *rotate(Far *far) {
    int first = far->a;
    far->a = far->b;
    far->b = far->c;
    far->c = far->d;
    far->d = first + far->padding[1];
    return far;
}

// CHECK-LABEL: @near(
// CHECK-NOT: asm
// CHECK: ret
__attribute__((noinline)) int near(const int *few) {
    return few[0] + few[1] + few[2] + few[3] + few[4];
}

int main(void) {
    Far far = {{0, 10}, 1, 2, 3, 4};
    const int few[] = {1, 2, 3, 4, 5};
    return !(rotate(&far) == &far && far.a == 2 && far.b == 3 && far.c == 4 && far.d == 11 &&
             near(few) == 15);
}
