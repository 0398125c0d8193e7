/* race ROUTINE N LIBRARY[@CORETYPE]...: prints each library's median GFLOP/s, from interleaved
 * rounds. CORETYPE chooses OpenBLAS's kernel, and needs a copy of the library to itself. */
#include "../../examples/blas/calls.h"

#include <time.h>

enum { MOST_LIBRARIES = 16, FEWEST_ROUNDS = 3, MOST_ROUNDS = 31 };
static const double LAP_SECONDS = 1e-3, TOTAL_SECONDS = 0.25;

/* A shorter call is run once more first, or it would pay for what the last library left in the
 * caches. */
static const double WARM_SECONDS = 0.02;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double lap(const Routine *routine, const Operands *operands, long calls) {
    double start = now();
    routine_call(routine, operands, calls);
    return (now() - start) / (double)calls;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static Routine load(char *library, const char *name) {
    char *core = strchr(library, '@');
    if (core) {
        *core = 0;
        setenv("OPENBLAS_CORETYPE", core + 1, true);
    }
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!handle) {
        (void)fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return routine_find(handle, name);
}

int main(int argc, char **argv) {
    int count = argc - 3;
    if (count < 1 || count > MOST_LIBRARIES)
        return 2;
    Routine routines[MOST_LIBRARIES];
    long calls[MOST_LIBRARIES];
    double seconds[MOST_LIBRARIES][MOST_ROUNDS];
    for (int i = 0; i < count; i++)
        routines[i] = load(argv[3 + i], argv[1]);
    Operands operands = operands_new(routines, (int)strtol(argv[2], NULL, 10));
    for (int i = 0; i < count; i++)
        for (calls[i] = 1;
             (seconds[i][0] = lap(&routines[i], &operands, calls[i])) * (double)calls[i] <
             LAP_SECONDS / 2;)
            calls[i] *= 2;
    int rounds = 0;
    for (double start = now();
         rounds < MOST_ROUNDS && (rounds < FEWEST_ROUNDS || now() - start < TOTAL_SECONDS);
         rounds++) {
        if (calls[0] > 16)
            operands_fill(routines, &operands);
        for (int turn = 0; turn < count; turn++) {
            int i = (turn + rounds) % count;
            if (seconds[i][0] < WARM_SECONDS)
                lap(&routines[i], &operands, 1);
            seconds[i][rounds] = lap(&routines[i], &operands, calls[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        qsort(seconds[i], (size_t)rounds, sizeof **seconds, compare);
        printf("%.3f ", routine_operations(routines, operands.n) / seconds[i][rounds / 2] / 1e9);
    }
    putchar('\n');
    operands_free(&operands);
    return 0;
}
