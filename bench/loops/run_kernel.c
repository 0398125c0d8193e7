/* run_kernel KERNEL N ROUNDS LIBRARY...: runs a kernel of kernels.c from each library in turn. With
 * 0 rounds it runs once and prints the size of the result; otherwise it prints the median seconds.
 */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ARRAYS = 4, MOST_LIBRARIES = 8, MOST_ROUNDS = 31, FIRST_LIBRARY = 4 };

typedef void (*Kernel)(int n, double *first, double *second, double *third, double *fourth);

static void fill(double *arrays, size_t n) {
    unsigned state = 1;
    for (size_t i = 0; i < ARRAYS * n * n; i++) {
        state = state * 1664525 + 1013904223;
        arrays[i] = (state >> 8) / 16777216.0;
    }
    for (size_t i = 0; i < n; i++)
        arrays[i * (n + 1)] += (double)n;
}

static double run(Kernel kernel, double *arrays, size_t n) {
    struct timespec start, end;
    fill(arrays, n);
    clock_gettime(CLOCK_MONOTONIC, &start);
    kernel((int)n, arrays, arrays + n * n, arrays + 2 * n * n, arrays + 3 * n * n);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    int count = argc - FIRST_LIBRARY;
    if (count < 1 || count > MOST_LIBRARIES)
        return 2;
    size_t n = strtoul(argv[2], NULL, 10), rounds = strtoul(argv[3], NULL, 10);
    double *arrays = calloc(ARRAYS * n * n + 1, sizeof *arrays),
           seconds[MOST_LIBRARIES][MOST_ROUNDS];
    for (size_t round = 0; arrays && rounds <= MOST_ROUNDS && round < (rounds ? rounds : 1);
         round++) {
        for (int i = 0; i < count; i++) {
            Kernel kernel = (Kernel)dlsym(dlopen(argv[FIRST_LIBRARY + i], RTLD_NOW), argv[1]);
            if (!kernel)
                abort();
            seconds[i][round] = run(kernel, arrays, n);
        }
    }
    for (int i = 0; rounds && rounds <= MOST_ROUNDS && arrays && i < count; i++) {
        qsort(seconds[i], rounds, sizeof **seconds, compare);
        printf("%.6f ", seconds[i][rounds / 2]);
    }
    for (size_t which = 0; arrays && rounds == 0 && which < ARRAYS; which++) {
        double sum = 0;
        for (size_t i = 0; i < n * n; i++)
            sum += fabs(arrays[which * n * n + i]) * (double)(i % 7 + 1);
        printf("%.12e ", sum);
    }
    putchar('\n');
    free(arrays);
    return 0;
}
