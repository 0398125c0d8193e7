// RECIPE: functions mem2reg clean loop-deletion

// The inner loop promises to end, and the outer one does not. Once they share a header, neither
// may.
// CHECK-LABEL: @spin(
// CHECK-NOT: unreachable
// CHECK: xor
void spin(unsigned x, unsigned limit) {
    for (;;) {
        while (x < limit)
            x = x * 3 + 1;
        x ^= limit;
    }
}

int main(void) {
    return 0;
}
