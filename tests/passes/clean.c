// RECIPE: functions mem2reg clean
static volatile int sink;

// The jumps of `&&` and of the empty arms go; nothing becomes a select.
// CHECK-LABEL: @both(
// CHECK-NOT: select
// CHECK: br i1
// CHECK-NOT: br label
// CHECK: br i1
// CHECK-NOT: phi i1
// CHECK: store volatile
// CHECK-NEXT: br label
// CHECK-NOT: br
// CHECK: ret
__attribute__((noinline)) int both(int a, int b) {
    int result = 1;
    while (a > 0 && b > 0) {
        result = 2;
        sink = a;
        break;
    }
    return result;
}

int main(void) {
    return !(both(1, 1) == 2 && both(0, 1) == 1 && both(1, 0) == 1 && sink == 1);
}
