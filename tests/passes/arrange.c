// The three steps that only steer the back end.
// RECIPE: functions sroa arrange<order=mirrored> weigh<favour=last> attributes<frame-pointer>
static volatile int sink;

// CHECK-LABEL: @choose(
// CHECK-SAME: [[ATTRIBUTES:#[0-9]+]]
// CHECK: br i1 {{.*}} !prof [[WEIGHTS:![0-9]+]]
// CHECK: store volatile i32 2
// CHECK: store volatile i32 1
// CHECK: attributes [[ATTRIBUTES]] = {{.*}}"frame-pointer"="all"
// CHECK: [[WEIGHTS]] = !{!"branch_weights", i32 1, i32 16}
__attribute__((noinline)) int choose(int first) {
    if (first)
        sink = 1;
    else
        sink = 2;
    return sink;
}

int main(void) {
    return !(choose(1) == 1 && choose(0) == 2);
}
