/* train ROUTINE...: the training run. It calls each routine of ./libnaive.so on a few small sizes
 * and a few large ones, and prints how large the results are. */
#include "calls.h"

#include <math.h>

static const int SMALL[] = {4, 8, 13, 16, 24, 32};
static const int LARGE[2][3] = {{220, 380, 700}, {220, 700, 1500}};

/* For each size, so that the small ones count too. */
static const double OPERATIONS = 1e7;

static void exercise(const Routine *routine, int n) {
    Operands operands = operands_new(routine, n);
    routine_call(routine, &operands,
                 (long)ceil(OPERATIONS / (routine_operations(routine, n) + 5000)));
    bool is_update = routine->kind >= GER && routine->kind <= SYR2;
    size_t count = (size_t)n * (size_t)(routine->kind < GEMV || is_update ? n : 1);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabs(element_get(routine, is_update ? operands.a : operands.c, i));
    printf(" %.6e", sum);
    operands_free(&operands);
}

int main(int argc, char **argv) {
    void *library = dlopen("./libnaive.so", RTLD_NOW);
    if (!library) {
        (void)fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    for (int i = 1; i < argc; i++) {
        Routine routine = routine_find(library, argv[i]);
        printf("%s", argv[i]);
        for (size_t size = 0; size < sizeof SMALL / sizeof *SMALL; size++)
            exercise(&routine, SMALL[size]);
        for (size_t size = 0; size < sizeof *LARGE / sizeof **LARGE; size++)
            exercise(&routine, LARGE[routine.kind >= GEMV][size]);
        putchar('\n');
    }
    return 0;
}
