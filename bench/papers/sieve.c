/* The sieve of Eratosthenes. For each limit on standard input, one to a line, prints how many
 * primes do not exceed it and the largest of them. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_LIMIT = 1 << 16, LINE_BYTES = 32 };

static bool is_prime[MAX_LIMIT + 1];

static void sieve(int limit) {
    for (int number = 2; number <= limit; number++)
        is_prime[number] = true;
    for (int factor = 2; factor * factor <= limit; factor++) {
        if (!is_prime[factor])
            continue;
        /* Smaller multiples have a smaller factor, which has struck them out already. */
        for (int multiple = factor * factor; multiple <= limit; multiple += factor)
            is_prime[multiple] = false;
    }
}

static void report(int limit) {
    int count = 0;
    int largest = 0;
    for (int number = 2; number <= limit; number++) {
        if (is_prime[number]) {
            count++;
            largest = number;
        }
    }
    printf("%d %d\n", count, largest);
}

int main(void) {
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, stdin)) {
        long limit = strtol(line, NULL, 10);
        if (limit < 2 || limit > MAX_LIMIT)
            return EXIT_FAILURE;
        sieve((int)limit);
        report((int)limit);
    }
    return EXIT_SUCCESS;
}
