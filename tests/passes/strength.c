// RECIPE: functions mem2reg strength adce
static short table[40][3];

// CHECK-LABEL: @column(
// CHECK: phi ptr
// CHECK-NOT: mul
// CHECK-NOT: sext i32
// CHECK: getelementptr i8, ptr {{%[0-9]+}}, i{{32|64}} -18
// CHECK: ret
__attribute__((noinline)) int column(int from) {
    int total = 0;
    int i = from;
    do {
        total += table[3 * i + 1][0];
        i--;
    } while (i >= 0);
    return total;
}

// A counter that wraps must not be widened.
// CHECK-LABEL: @wrapping(
// CHECK: sext i8
__attribute__((noinline)) long long wrapping(unsigned char start) {
    long long total = 0;
    for (unsigned char i = start; i != 130; i++)
        total += (signed char)i * 3LL;
    return total;
}

int main(void) {
    for (int i = 0; i < 40; i++)
        table[i][0] = (short)i;
    return !(column(3) == 22 && wrapping(126) == -6);
}

// Accesses to one array share one pointer.
// CHECK-LABEL: @unrolled(
// CHECK: phi ptr
// CHECK-NOT: phi ptr
// CHECK: ret
void unrolled(long limit) {
    for (long i = 0; i < limit;) {
        table[i++][0] = 1;
        table[i++][0] = 2;
        table[i++][0] = 3;
    }
}
