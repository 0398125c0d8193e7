// RECIPE: functions mem2reg coalesce
static volatile int sink;

// `kept` and `spare` only pass one value round, and `copy` repeats `count`.
// CHECK-LABEL: @swap(
// CHECK: [[COUNT:%[0-9]+]] = phi i32
// CHECK-NOT: phi
// CHECK: add nsw i32 %0, %0
// CHECK-NEXT: add nsw i32 {{%[0-9]+}}, [[COUNT]]
__attribute__((noinline)) int swap(int value) {
    int kept = value;
    int spare = value;
    int count = 0;
    int copy = 0;
    while (sink > count) {
        int held = kept;
        kept = spare;
        spare = held;
        copy = ++count;
    }
    return kept + spare + copy;
}

int main(void) {
    sink = 3;
    return swap(10) != 23;
}
