// RECIPE: functions sroa slide
// The product sinks past the store to its use; the load may not.
// CHECK-LABEL: @exchange(
// CHECK: load
// CHECK: store
// CHECK: mul
__attribute__((noinline)) int exchange(const int *from, int *to, int number) {
    int product = number * 9;
    int old = *from;
    *to = number;
    return old + product;
}

int main(void) {
    int cell = 5;
    return !(exchange(&cell, &cell, 2) == 23 && cell == 2);
}
