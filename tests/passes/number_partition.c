// RECIPE: functions mem2reg number-partition
// RECIPE: functions mem2reg number-scc
// RECIPE: functions mem2reg rename adce
static volatile int sink;

// Only an optimist finds that the two counters are one.
// CHECK-LABEL: @count(
// CHECK: [[COUNTER:%[0-9]+]] = phi i32
// CHECK-NOT: phi
// CHECK: store volatile i32 [[COUNTER]]
// CHECK: add
// CHECK-NOT: add
// CHECK: ret i32 [[COUNTER]]
__attribute__((noinline)) int count(int limit) {
    int j = 0;
    for (int i = 0; i < limit; i++) {
        sink = i;
        j++;
    }
    return j;
}

// CHECK-LABEL: @main(
int main(void) {
    return !(count(5) == 5 && sink == 4);
}
