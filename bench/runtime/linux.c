/* Lets a program built for Cortex-M or RV32 against picolibc run under qemu-user: an entry point,
 * standard output, a heap and exit, on Linux system calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HEAP_BYTES = 1 << 24, ABORT_STATUS = 134 };

#ifdef __riscv
enum { CALL_WRITE = 64, CALL_EXIT = 93 };

static void call_linux(long number, long first, long second, long third) {
    register long a7 __asm__("a7") = number;
    register long a0 __asm__("a0") = first;
    register long a1 __asm__("a1") = second;
    register long a2 __asm__("a2") = third;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
}
#else
enum { CALL_WRITE = 4, CALL_EXIT = 1 };

static void call_linux(long number, long first, long second, long third) {
    register long r7 __asm__("r7") = number;
    register long r0 __asm__("r0") = first;
    register long r1 __asm__("r1") = second;
    register long r2 __asm__("r2") = third;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(r7), "r"(r1), "r"(r2) : "memory");
}
#endif

static int put(char character, FILE *stream) {
    (void)stream;
    call_linux(CALL_WRITE, STDOUT_FILENO, (long)&character, 1);
    return character;
}

/* NOLINTNEXTLINE(cert-fio38-c): picolibc has the program define its streams. */
static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;
FILE *const stderr = &console;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): theirs is reserved. */
void *sbrk(ptrdiff_t increment) {
    static _Alignas(16) char heap[HEAP_BYTES];
    static ptrdiff_t used;
    if (used + increment > HEAP_BYTES)
        abort();
    used += increment;
    return heap + used - increment;
}

void _exit(int status) {
    for (;;)
        call_linux(CALL_EXIT, status, 0, 0);
}

void abort(void) {
    _exit(ABORT_STATUS);
}

int main(int argc, char **argv);

void enter(void) {
    _exit(main(1, (char *[]){"program", NULL}));
}
