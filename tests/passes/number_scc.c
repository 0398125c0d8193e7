// RECIPE: functions mem2reg number-scc
static volatile int sink;

// Identities and constants, which partitioning cannot see, show that `same` never changes.
// CHECK-LABEL: @steady(
// CHECK-NOT: mul
// CHECK: ret i32 %0
__attribute__((noinline)) int steady(int start) {
    int same = start;
    int one = 1;
    while (sink-- > 0) {
        same = same * one;
        one = 2 - one;
    }
    return same;
}

int main(void) {
    sink = 3;
    return steady(7) != 7;
}
