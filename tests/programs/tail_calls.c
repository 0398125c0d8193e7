/* Runs in constant stack only if its tail calls stay tail calls, as clang keeps them. */
enum { DEPTH = 5000000 };

typedef long (*Handler)(long left, long total);
static Handler volatile handlers[2];

static long count_down(long left, long total) {
    if (left == 0)
        return total;
    long next = total + left % 3;
    return count_down(left - 1, next);
}

long is_odd(long left, long total);

__attribute__((noinline)) long is_even(long left, long total) {
    return left == 0 ? total : is_odd(left - 1, total + 1);
}

__attribute__((noinline)) long is_odd(long left, long total) {
    return left == 0 ? -total : is_even(left - 1, total);
}

static long dispatch(long left, long total) {
    if (left == 0)
        return total;
    Handler next = handlers[left & 1];
    return next(left - 1, total + 2);
}

int main(void) {
    static volatile long depth = DEPTH;
    handlers[0] = handlers[1] = dispatch;
    return !(count_down(depth, 0) == DEPTH + 1 && is_even(depth, 0) == DEPTH / 2 &&
             dispatch(depth, 0) == 2L * DEPTH);
}
