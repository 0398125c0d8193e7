/* Functions whose flags and attributes make a promise. bench/promises.py holds recipes to them. */
#include "promises.h"

__attribute__((weak)) int fallback(int number) {
    return number + 1;
}

int replaceable(int number) {
    return number + 2;
}

int use_both(int number) {
    return fallback(number) * 100 + replaceable(number);
}

static int first_twin(int *cells, int seed) {
    return BUSY(cells, seed);
}

static int second_twin(int *cells, int seed) {
    return BUSY(cells, seed);
}

Twin *twin(int which) {
    return which ? first_twin : second_twin;
}

void overflow(int bytes) {
    char buffer[16];
    fill(buffer, bytes);
}

static __attribute__((noinline)) void deeper(int *cells, void (*callback)(void)) {
    BUSY(cells, cells[0]);
    callback();
    BUSY(cells, cells[2]);
}

void descend(int *cells, void (*callback)(void)) {
    BUSY(cells, cells[0]);
    callback();
    BUSY(cells, cells[2]);
    deeper(cells, callback);
    BUSY(cells, cells[3]);
}

void drive(volatile int *device, int turns) {
    device[0] = 1;
    device[1] = 1;
    device[2] = 1;
    device[3] = 1;
    device[3] = 1;
    for (int i = 0; i < turns; i++) {
        (void)device[4];
        if (i & 1)
            device[5] = device[6];
        else
            device[7] = device[6];
    }
}

int count_in_assembly(int turns) {
    int count = 0;
#ifdef __x86_64__
    for (int i = 0; i < turns; i++) {
        __asm__ volatile("incl (%0)" : : "r"(&count) : "memory");
        __asm__ volatile("incl (%0)" : : "r"(&count) : "memory");
        __asm__ goto("testl $1, %0; jz %l1" : : "r"(i) : "cc" : even);
        count += 100;
    even:;
    }
#endif
    return count + turns;
}

__attribute__((section("ram"))) int in_ram(int *cells, int seed) {
    return BUSY(cells, seed) + BUSY(cells + 20, seed);
}

__attribute__((optnone, noinline)) int unoptimised(int *cells, int seed) {
    int unused = seed * 31337;
    (void)unused;
    return BUSY(cells, seed);
}

static __attribute__((noinline)) int kept_apart(int number) {
    return number * 3;
}

int calls_kept(int number) {
    return kept_apart(number) + 1;
}

int ticks[16];

#ifdef __x86_64__
__attribute__((interrupt, target("general-regs-only"))) void handler(void *frame) {
    (void)frame;
#else
__attribute__((interrupt)) void handler(void) {
#endif
    BUSY(ticks, ticks[0]);
}
