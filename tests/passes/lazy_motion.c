// RECIPE: functions mem2reg lazy-motion
// RECIPE: functions mem2reg break-crit-edges partial-redundancy
static volatile int sink;

// The place for the second product is a critical edge, which only lazy code motion splits itself.
// CHECK-LABEL: @edge(
// CHECK-COUNT-2: mul nsw i32 %0, %1
// CHECK: [[PRODUCT:%[0-9]+]] = phi i32
// CHECK-NEXT: ret i32 [[PRODUCT]]
__attribute__((noinline)) int edge(int a, int b) {
    if (a > 2)
        sink = a * b;
    return a * b;
}

int main(void) {
    return !(edge(3, 4) == 12 && edge(2, 4) == 8);
}
