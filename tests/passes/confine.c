// RECIPE: functions sroa confine
// CHECK-LABEL: @busy(
// CHECK: [[CONFINED:%[0-9]+]] = call i32 asm "", "={{R|l|\^cr}},0"(i32 %1)
// CHECK-NOT: %1{{[^0-9]}}
// CHECK: mul {{.*}} [[CONFINED]], [[CONFINED]]
__attribute__((noinline)) int busy(int seldom, int often) {
    return often * often + (often ^ seldom);
}

int main(void) {
    return busy(1, 6) != 43;
}
