// RECIPE: module sroa inline\ninline never tiny\ninline always tiny main 2\ninline always bulky\ninline always kept
static volatile int sink;

static int tiny(int x) {
    return x + 1;
}

int bulky(int x) {
    for (int i = 0; i < x; i++)
        sink = sink * x + (sink >> i) + sink / (i + 1);
    return x;
}

__attribute__((noinline)) static int kept(int x) {
    return x + sink * 0;
}

// CHECK-LABEL: @main(
// CHECK: call {{.*}} @tiny(i32 noundef 10)
// CHECK-NOT: @tiny(i32 noundef 20)
// CHECK-NOT: @bulky(
// CHECK: call {{.*}} @kept(
// CHECK-NOT: function-inline-cost
int main(void) {
    int count = sink + 2;
    sink = tiny(10);
    sink += tiny(20);
    return !(sink == 32 && bulky(count) + bulky(count + 1) == 5 && kept(3) == 3);
}
