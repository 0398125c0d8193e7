// RECIPE: functions mem2reg peel
static volatile int outer, inner;

// CHECK-LABEL: @nest(
// CHECK: store volatile i32 {{.*}}, ptr @outer
// CHECK-NOT: ptr @outer
// CHECK-COUNT-2: store volatile i32 {{.*}}, ptr @inner
// CHECK-NOT: store volatile
// CHECK: ret
__attribute__((noinline)) int nest(int rows, int stop) {
    int last = -1;
    do {
        outer = rows;
        int column = 0;
        do {
            last = rows * 10 + column;
            inner = last;
        } while (last != stop && ++column < rows);
    } while (last != stop && --rows > 0);
    return last;
}

int main(void) {
    return !(nest(3, 30) == 30 && nest(3, 21) == 21 && nest(3, 99) == 10);
}
