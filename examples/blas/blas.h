/* What the routines share. They have the Fortran interface of the standard BLAS, in single
 * precision if SINGLE is defined and otherwise in double. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef SINGLE
typedef float Real;
#define ROUTINE(name) s##name##_
#define TITLE(name) "S" name
#else
typedef double Real;
#define ROUTINE(name) d##name##_
#define TITLE(name) "D" name
#endif

/* Element (i, j) of a matrix `a` is a[i * a_row + j * a_column], and element i of a vector `x` is
 * x[i * x_step]. So a transpose needs no loops of its own. */
#define MATRIX(a) Real *a, ptrdiff_t a##_row, ptrdiff_t a##_column
#define VECTOR(x) Real *x, ptrdiff_t x##_step
#define AT(a, i, j) a[(i) * a##_row + (j) * a##_column]
#define OF(x, i) x[(i) * x##_step]

/* Arguments for those. */
#define VIEW(a, leading, is_transposed)                                                            \
    a, (is_transposed) ? *(leading) : 1, (is_transposed) ? 1 : *(leading)
#define SERIES(x, length, step)                                                                    \
    (x) + (*(step) < 0 ? (ptrdiff_t)(1 - (length)) * *(step) : 0), *(step)

void xerbla_(const char *title, const int *argument, size_t length);

static inline bool is(const char *option, char letter) {
    return (*option & ~0x20) == letter;
}

static inline bool is_side(const char *side) {
    return is(side, 'L') || is(side, 'R');
}

static inline bool is_triangle(const char *uplo) {
    return is(uplo, 'L') || is(uplo, 'U');
}

static inline bool is_operation(const char *trans) {
    return is(trans, 'N') || is(trans, 'T') || is(trans, 'C');
}

static inline bool is_diagonal(const char *diag) {
    return is(diag, 'N') || is(diag, 'U');
}

static inline bool holds(const int *leading, int rows) {
    return *leading >= 1 && *leading >= rows;
}

/* Returns from the routine if its argument with this number is wrong. */
#define REQUIRE(title, number, condition)                                                          \
    if (!(condition)) {                                                                            \
        xerbla_(TITLE(title), &(const int){number}, sizeof TITLE(title) - 1);                      \
        return;                                                                                    \
    }
