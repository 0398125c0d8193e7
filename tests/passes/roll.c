// RECIPE: functions sroa early-cse roll<tables>
static int log_of_calls;

__attribute__((noinline)) void note(int key, int weight) {
    log_of_calls = log_of_calls * 3 + key * weight;
}

// CHECK: @rolled = private unnamed_addr constant [6 x i8] c"\07\FF\00\09\02\05"
// CHECK-LABEL: @calls(
// CHECK-COUNT-1: call void @note(
// CHECK-NOT: call
// CHECK: ret
__attribute__((noinline)) void calls(void) {
    note(10, 7);
    note(20, -1);
    note(30, 0);
    note(40, 9);
    note(50, 2);
    note(60, 5);
}

#define TAP(i) sum = sum * 2 + samples[i]

// CHECK-LABEL: @filter(
// CHECK: phi i32
// CHECK-COUNT-1: mul
// CHECK-NOT: mul
// CHECK: ret
__attribute__((noinline)) int filter(const short *samples, int sum) {
    TAP(1), TAP(3), TAP(5), TAP(7), TAP(9), TAP(11);
    return sum;
}

// The third turn's value is needed afterwards, so no loop may run past it.
__attribute__((noinline)) int peeks(const short *samples, int sum) {
    TAP(1), TAP(2), TAP(3);
    int third = sum;
    TAP(4), TAP(5), TAP(6), TAP(7), TAP(8);
    return sum - third;
}

// A byte that goes round in four turns cannot count eight.
__attribute__((noinline)) void wrap(unsigned char step) {
    note(step, 1);
}

__attribute__((noinline)) void wraps(void) {
    wrap(0), wrap(64), wrap(128), wrap(192), wrap(0), wrap(64), wrap(128), wrap(192);
}

int main(void) {
    const short samples[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    calls();
    int after_calls = log_of_calls;
    log_of_calls = 0;
    wraps();
    return !(after_calls == 19230 && log_of_calls == 94464 && filter(samples, 1) == 241 &&
             peeks(samples, 0) == 491);
}
