// RECIPE: functions mem2reg rename

// The second sum is left, but no longer named.
// CHECK-LABEL: @square(
// CHECK: [[SUM:%[0-9]+]] = add nsw i32 %0, %1
// CHECK-NEXT: add nsw i32 %0, %1
// CHECK-NEXT: mul nsw i32 [[SUM]], [[SUM]]
__attribute__((noinline)) int square(int a, int b) {
    return (a + b) * (a + b);
}

int main(void) {
    return square(1, 2) != 9;
}
