/* What attributes and the language promise under every recipe. Exits 0 if all of it holds. */
#include <setjmp.h>
#include <stdarg.h>

static jmp_buf escape;
static volatile int events;

/* Does not compile unless it is inlined with a constant. */
static inline __attribute__((always_inline)) void mark(const int number) {
    if (__builtin_constant_p(number))
        __asm__ volatile("" : : "i"(number));
}

int first_twin(int x) {
    return x * 3 + events;
}

int second_twin(int x) {
    return x * 3 + events;
}

__attribute__((noinline)) static void leave(int code) {
    events++;
    longjmp(escape, code); /* NOLINT(cert-err52-cpp): the subject of the test. */
}

static int sum(int count, ...) {
    va_list numbers;
    va_start(numbers, count);
    int total = 0;
    while (count--)
        total += va_arg(numbers, int);
    va_end(numbers);
    return total;
}

static int run(const unsigned char *code) {
    static const void *const labels[] = {&&halt, &&increment, &&twice};
    int value = 0;
    goto *labels[*code++];
increment:
    value++;
    goto *labels[*code++];
twice:
    value *= 2;
    goto *labels[*code++];
halt:
    return value;
}

int third_twin(int x) __attribute__((alias("first_twin")));

int main(void) {
    int (*volatile twins[])(int) = {first_twin, second_twin, third_twin};
    volatile int kept = 1;
    mark(7);
    if (!setjmp(escape)) { /* NOLINT(cert-err52-cpp) */
        kept = 2;
        leave(1);
    }
    return !(twins[0] != twins[1] && twins[0] == twins[2] && twins[1](2) == 7 && kept == 2 &&
             sum(3, 1, 2, 3) == 6 && run((const unsigned char *)"\1\2\1\2") == 6);
}
