/* Most of its work is a call through a pointer that nearly always has one target, so a profile
 * saves many instructions. It prints a total for the number of turns in its last argument. */
#include <stdio.h>
#include <stdlib.h>

static unsigned mix(unsigned total, unsigned turn, unsigned rounds) {
    for (unsigned round = 0; round < rounds; round++)
        total += turn ^ round;
    return total;
}

static unsigned stir(unsigned total, unsigned turn, unsigned rounds) {
    return total * 31 + turn * rounds;
}

static unsigned (*volatile steps[])(unsigned, unsigned, unsigned) = {mix, stir};

__attribute__((noinline)) unsigned work(unsigned turns) {
    unsigned total = 0;
    for (unsigned turn = 0; turn < turns; turn++)
        total = steps[turn % 1000 == 999](total, turn, 2);
    return total;
}

int main(int argc, char **argv) {
    printf("%u\n", work((unsigned)strtoul(argv[argc - 1], NULL, 10)));
    return 0;
}
