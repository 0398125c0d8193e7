// RECIPE: functions mem2reg partial-redundancy
// RECIPE: functions mem2reg lazy-motion
#include <stdlib.h>

static volatile int sink;
static int plain;

// CHECK-LABEL: @partly(
// CHECK: br i1
// CHECK: mul nsw i32 %0, %1
// CHECK: br label
// CHECK: mul nsw i32 %0, %1
// CHECK: br label
// CHECK: [[PRODUCT:%[0-9]+]] = phi i32
// CHECK-NEXT: ret i32 [[PRODUCT]]
__attribute__((noinline)) int partly(int a, int b) {
    if (a > 2)
        sink = a * b;
    else
        sink = 0;
    return a * b;
}

// A whole nest leaves the loop, with the load and the division that every iteration begins with.
// CHECK-LABEL: @invariant(
// CHECK: load i32, ptr @plain
// CHECK: sdiv
// CHECK: xor
// CHECK: phi
// CHECK-NOT: sdiv
// CHECK: ret
__attribute__((noinline)) int invariant(int a, int b) {
    int total = 0;
    do
        total += (plain / b) ^ a;
    while (total < 100);
    return total;
}

__attribute__((noinline)) static void stop_at(int divisor) {
    if (divisor == 0)
        exit(0);
}

// The division must stay behind the call that guards it.
// CHECK-LABEL: @guarded(
// CHECK-NOT: sdiv
// CHECK: call void @stop_at
// CHECK: sdiv
__attribute__((noinline)) int guarded(int a, int b) {
    int total = 0;
    do {
        stop_at(b);
        total += a / b;
    } while (total < 100);
    return total;
}

int main(void) {
    plain = 60;
    if (partly(3, 4) != 12 || partly(2, 4) != 8 || invariant(1, 2) != 124 || guarded(120, 2) != 120)
        return 1;
    return 1 + guarded(1, 0);
}
