// RECIPE: functions mem2reg number-extended
static volatile int sink;

// The product is known in the branch, but not after the join.
// CHECK-LABEL: @branches(
// CHECK: [[PRODUCT:%[0-9]+]] = mul nsw i32 %0, %1
// CHECK: br i1
// CHECK-NOT: mul
// CHECK: store volatile i32 [[PRODUCT]]
// CHECK: br label
// CHECK: mul nsw i32 %0, %1
__attribute__((noinline)) int branches(int a, int b) {
    if (a * b > 10)
        sink = a * b;
    return a * b;
}

int main(void) {
    return !(branches(3, 4) == 12 && sink == 12 && branches(1, 2) == 2 && sink == 12);
}
