/* Prints what it sees of the library, on x86-64 Linux. No recipe may change that. */
#define _GNU_SOURCE /* NOLINT: the C library asks for it. */
#include "promises.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { TRAP_FLAG = 0x100, FAULT_WAS_WRITE = 2, MOST_FRAMES = 32 };

static char *device;
static void *outermost;

int fallback(int number) {
    return number + 3;
}

int replaceable(int number) {
    return number + 4;
}

void fill(char *buffer, int bytes) {
    memset(buffer, 'x', (size_t)bytes);
}

static void *last_frame(void) {
    void *frames[MOST_FRAMES];
    return frames[backtrace(frames, MOST_FRAMES) - 1];
}

static void unwind(void) {
    printf("unwinds %d\n", last_frame() == outermost);
}

/* Each access faults, and is let through for one instruction. */
static void on_access(int signal, siginfo_t *about, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (signal == SIGSEGV)
        printf("%s %td\n", registers[REG_ERR] & FAULT_WAS_WRITE ? "write" : "read",
               (char *)about->si_addr - device);
    mprotect(device, 1, signal == SIGSEGV ? PROT_READ | PROT_WRITE : PROT_NONE);
    registers[REG_EFL] ^= TRAP_FLAG;
}

int main(void) {
    int cells[40] = {0};
    printf("overridden %d, distinct %d\n", use_both(1), twin(0) != twin(1));
    printf("assembly %d\n", count_in_assembly(5));
    outermost = last_frame();
    descend(cells, unwind);
    device = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct sigaction action = {.sa_sigaction = on_access, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    drive((volatile int *)device, 3);
    (void)fflush(stdout);
    overflow(48);
}
