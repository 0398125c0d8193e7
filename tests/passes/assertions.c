// RECIPE: functions mem2reg assertions
static volatile int sink;

// CHECK-LABEL: @known(
// CHECK: icmp eq i32 %0, 4
// CHECK: store volatile i32 4
// CHECK: switch
// CHECK: store volatile i32 7
// CHECK: store volatile i32 %1
// CHECK: ret i32 %0
__attribute__((noinline)) int known(int a, int b) {
    if (a == 4)
        sink = a;
    switch (b) {
    case 7: /* NOLINT(bugprone-branch-clone): one arm knows the value, and the other does not. */
        sink = b;
        break;
    case 8:
    case 9:
        sink = b;
        break;
    default:
        break;
    }
    return a;
}

int main(void) {
    return !(known(4, 0) == 4 && sink == 4 && known(5, 9) == 5 && sink == 9);
}
