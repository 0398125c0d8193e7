/* Calls any of the routines by name, on square matrices. A name may end in options, as dtrsm:RUT
 * does: a side, a triangle and a transpose, or for gemm two transposes. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    GEMM,
    SYMM,
    SYRK,
    SYR2K,
    TRMM,
    TRSM,
    GEMV,
    SYMV,
    GER,
    SYR,
    SYR2,
    TRMV,
    TRSV,
    KINDS
} Kind;

/* With their operations for n = 1. */
static const struct {
    const char *name;
    double operations;
} ROUTINES[KINDS] = {{"gemm", 2}, {"symm", 2}, {"syrk", 1}, {"syr2k", 2}, {"trmm", 1},
                     {"trsm", 1}, {"gemv", 2}, {"symv", 2}, {"ger", 2},   {"syr", 1},
                     {"syr2", 2}, {"trmv", 1}, {"trsv", 1}};

/* Every argument of the interface is a pointer, and a routine ignores those that it lacks. */
typedef void (*Function)(const void *, const void *, const void *, const void *, const void *,
                         const void *, const void *, const void *, const void *, const void *,
                         const void *, const void *, const void *);

typedef struct {
    Function function;
    Kind kind;
    bool is_single;
    char options[4];
} Routine;

typedef struct {
    int n;
    void *a, *b, *c;
} Operands;

static inline Routine routine_find(void *library, const char *name) {
    size_t length = strcspn(name, ":");
    char symbol[16];
    (void)snprintf(symbol, sizeof symbol, "%.*s_", (int)length, name);
    Routine routine = {(Function)dlsym(library, symbol), GEMM, *name == 's', "LLN"};
    while (routine.kind < KINDS &&
           (strlen(ROUTINES[routine.kind].name) != length - 1 ||
            strncmp(ROUTINES[routine.kind].name, name + 1, length - 1) != 0))
        routine.kind++;
    if (!routine.function || routine.kind == KINDS) {
        (void)fprintf(stderr, "there is no routine %s\n", name);
        exit(2);
    }
    if (name[length] || routine.kind == GEMM)
        (void)snprintf(routine.options, sizeof routine.options, "%s",
                       name[length] ? name + length + 1 : "NN");
    return routine;
}

static inline double routine_operations(const Routine *routine, int n) {
    return ROUTINES[routine->kind].operations * n * n * (routine->kind < GEMV ? n : 1);
}

static inline double element_get(const Routine *routine, const void *matrix, size_t index) {
    return routine->is_single ? ((const float *)matrix)[index] : ((const double *)matrix)[index];
}

/* `a` is close to the identity, so that thousands of calls on one `b` keep it in range. */
static inline void operands_fill(const Routine *routine, const Operands *operands) {
    void *const matrices[] = {operands->a, operands->b, operands->c};
    size_t n = (size_t)operands->n;
    unsigned state = 1;
    for (size_t which = 0; which < 3; which++) {
        for (size_t i = 0; i < (which && routine->kind >= GEMV ? n : n * n); i++) {
            state = state * 1664525 + 1013904223;
            double value = 0.5 + (state >> 8) / 33554432.0;
            value = which ? value : i % (n + 1) ? value * 1e-5 / (double)n : 1;
            if (routine->is_single)
                ((float *)matrices[which])[i] = (float)value;
            else
                ((double *)matrices[which])[i] = value;
        }
    }
}

static inline Operands operands_new(const Routine *routine, int n) {
    size_t bytes = (size_t)n * (size_t)n * (routine->is_single ? sizeof(float) : sizeof(double));
    Operands operands = {n, malloc(bytes), malloc(bytes), malloc(bytes)};
    if (!operands.a || !operands.b || !operands.c)
        abort();
    operands_fill(routine, &operands);
    return operands;
}

static inline void operands_free(const Operands *operands) {
    free(operands->a);
    free(operands->b);
    free(operands->c);
}

static inline void routine_call(const Routine *routine, const Operands *operands, long times) {
    static const float SINGLES[] = {-1, 0.5F};
    static const double DOUBLES[] = {-1, 0.5};
    static const int ONE = 1;
    const void *alpha = routine->is_single ? (const void *)SINGLES : DOUBLES;
    const void *beta = routine->is_single ? (const void *)(SINGLES + 1) : DOUBLES + 1;
    const char *side = routine->options, *uplo = side + 1, *trans = side + 2;
    const void *n = &operands->n, *a = operands->a, *b = operands->b, *c = operands->c, *one = &ONE;
    const void *const all[KINDS][13] = {
        [GEMM] = {side, uplo, n, n, n, alpha, a, n, b, n, beta, c, n},
        [SYMM] = {side, uplo, n, n, alpha, a, n, b, n, beta, c, n},
        [SYRK] = {uplo, trans, n, n, alpha, b, n, beta, c, n},
        [SYR2K] = {uplo, trans, n, n, alpha, a, n, b, n, beta, c, n},
        [TRMM] = {side, uplo, trans, "N", n, n, alpha, a, n, c, n},
        [TRSM] = {side, uplo, trans, "N", n, n, alpha, a, n, c, n},
        [GEMV] = {trans, n, n, alpha, a, n, b, one, beta, c, one},
        [SYMV] = {uplo, n, alpha, a, n, b, one, beta, c, one},
        [GER] = {n, n, alpha, b, one, c, one, a, n},
        [SYR] = {uplo, n, alpha, b, one, a, n},
        [SYR2] = {uplo, n, alpha, b, one, c, one, a, n},
        [TRMV] = {uplo, trans, "N", n, a, n, c, one},
        [TRSV] = {uplo, trans, "N", n, a, n, c, one},
    };
    const void *const *x = all[routine->kind];
    for (long i = 0; i < times; i++)
        routine->function(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], x[8], x[9], x[10], x[11],
                          x[12]);
}
