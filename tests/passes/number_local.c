// RECIPE: functions mem2reg number-local
static volatile int sink;

// Within a block the sum is shared, either way round, and loses the promise that one of them lacks.
// CHECK-LABEL: @twice(
// CHECK: [[SUM:%[0-9]+]] = add i32 %0, %1
// CHECK-NOT: add
// CHECK: store volatile i32 [[SUM]]
// CHECK-NEXT: store volatile i32 [[SUM]]
// CHECK: br i1
// CHECK: add nsw i32 %0, %1
__attribute__((noinline)) int twice(int a, int b) {
    sink = a + b;
    sink = (int)((unsigned)b + (unsigned)a) * 1;
    if (a > 3)
        return a + b;
    return 0;
}

static int first, second;

// CHECK-LABEL: @loads(
// CHECK: load i32, ptr @first
// CHECK-NEXT: store i32 {{.*}}, ptr @second
// CHECK-NEXT: store i32 {{.*}}, ptr %0
// CHECK-NEXT: load i32, ptr @first
// CHECK-NEXT: load volatile
// CHECK-NEXT: add
// CHECK-NEXT: load volatile
__attribute__((noinline)) int loads(int *anywhere) {
    second = first;
    *anywhere = first;
    return first + sink + sink;
}

int main(void) {
    first = 2;
    return !(twice(4, 5) == 9 && loads(&second) == 20);
}
