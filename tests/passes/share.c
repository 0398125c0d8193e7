// RECIPE: functions sroa share share<callees>
static int total;

__attribute__((noinline)) static void add(signed char amount, int scale) {
    total += amount * scale;
}

// CHECK-LABEL: @main(
// CHECK: [[SCALE:%[0-9]+]] = call i32 asm "", "=r,0"(i32 100000)
// CHECK: [[ADD:%[0-9]+]] = call ptr asm "", "=r,0"(ptr @add)
// CHECK-COUNT-3: call void [[ADD]](i8 {{.*}}signext {{.*}} [[SCALE]])
int main(void) {
    add(-1, 100000);
    if (total < 0)
        add(2, 100000);
    add(4, 100000);
    return total != 500000;
}
