// RECIPE: functions sroa recompute dce
static volatile int sink;

// CHECK-LABEL: @twice(
// CHECK: br i1
// CHECK: add nsw i32 %0, 7
// CHECK: br label
// CHECK: add nsw i32 %0, 7
__attribute__((noinline)) int twice(int number, int stores) {
    int shared = number + 7;
    if (stores)
        sink = shared;
    return shared;
}

int main(void) {
    return !(twice(1, 1) == 8 && twice(2, 0) == 9 && sink == 8);
}
