/* With enable-ipra, LLVM 22 on x86-64 loses values that pass through the x87 stack in a call. */
static volatile long long seed = 1234;

__attribute__((noinline)) long double to_extended(long long number) {
    return (long double)number;
}

__attribute__((noinline)) long long from_extended(long double number) {
    return (long long)number;
}

int main(void) {
    if (to_extended(seed) != 1234.0L)
        return 1;
    return from_extended(1234.0L) != seed;
}
