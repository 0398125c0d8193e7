/* Matrices and vectors, as a textbook defines them. With beta at 0 the result is not read, and with
 * alpha at 0 the operands are not. */
#include "blas.h"

static void scale(int n, Real beta, VECTOR(y)) {
    for (int i = 0; i < n; i++)
        OF(y, i) = beta == 0 ? 0 : beta * OF(y, i);
}

static void multiply(int m, int n, Real alpha, MATRIX(a), VECTOR(x), Real beta, VECTOR(y)) {
    for (int i = 0; i < m; i++) {
        Real sum = 0;
        for (int j = 0; j < n; j++)
            sum += AT(a, i, j) * OF(x, j);
        OF(y, i) = alpha * sum + (beta == 0 ? 0 : beta * OF(y, i));
    }
}

/* Only the lower triangle of `a` is there, here and in the two symmetric updates. */
static void add_symmetric(int n, Real alpha, MATRIX(a), VECTOR(x), VECTOR(y)) {
    for (int j = 0; j < n; j++) {
        OF(y, j) += alpha * AT(a, j, j) * OF(x, j);
        for (int i = j + 1; i < n; i++) {
            OF(y, i) += alpha * AT(a, i, j) * OF(x, j);
            OF(y, j) += alpha * AT(a, i, j) * OF(x, i);
        }
    }
}

static void update(int m, int n, Real alpha, VECTOR(x), VECTOR(y), MATRIX(a)) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            AT(a, i, j) += alpha * OF(x, i) * OF(y, j);
}

static void update_symmetric(int n, Real alpha, VECTOR(x), MATRIX(a)) {
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            AT(a, i, j) += alpha * OF(x, i) * OF(x, j);
}

static void update_crossed(int n, Real alpha, VECTOR(x), VECTOR(y), MATRIX(a)) {
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            AT(a, i, j) += alpha * (OF(x, i) * OF(y, j) + OF(y, i) * OF(x, j));
}

static void multiply_lower(int n, bool is_unit, MATRIX(a), VECTOR(x)) {
    for (int i = n - 1; i >= 0; i--) {
        Real sum = is_unit ? OF(x, i) : AT(a, i, i) * OF(x, i);
        for (int j = 0; j < i; j++)
            sum += AT(a, i, j) * OF(x, j);
        OF(x, i) = sum;
    }
}

static void multiply_upper(int n, bool is_unit, MATRIX(a), VECTOR(x)) {
    for (int i = 0; i < n; i++) {
        Real sum = is_unit ? OF(x, i) : AT(a, i, i) * OF(x, i);
        for (int j = i + 1; j < n; j++)
            sum += AT(a, i, j) * OF(x, j);
        OF(x, i) = sum;
    }
}

static void solve_lower(int n, bool is_unit, MATRIX(a), VECTOR(x)) {
    for (int i = 0; i < n; i++) {
        Real rest = OF(x, i);
        for (int j = 0; j < i; j++)
            rest -= AT(a, i, j) * OF(x, j);
        OF(x, i) = is_unit ? rest : rest / AT(a, i, i);
    }
}

static void solve_upper(int n, bool is_unit, MATRIX(a), VECTOR(x)) {
    for (int i = n - 1; i >= 0; i--) {
        Real rest = OF(x, i);
        for (int j = n - 1; j > i; j--)
            rest -= AT(a, i, j) * OF(x, j);
        OF(x, i) = is_unit ? rest : rest / AT(a, i, i);
    }
}

void ROUTINE(gemv)(const char *trans, const int *m, const int *n, const Real *alpha, Real *a,
                   const int *lda, Real *x, const int *incx, const Real *beta, Real *y,
                   const int *incy) {
    bool is_transposed = !is(trans, 'N');
    int rows = is_transposed ? *n : *m, columns = is_transposed ? *m : *n;
    REQUIRE("GEMV ", 1, is_operation(trans))
    REQUIRE("GEMV ", 2, *m >= 0)
    REQUIRE("GEMV ", 3, *n >= 0)
    REQUIRE("GEMV ", 6, holds(lda, *m))
    REQUIRE("GEMV ", 8, *incx != 0)
    REQUIRE("GEMV ", 11, *incy != 0)
    if (columns > 0)
        multiply(rows, *alpha == 0 ? 0 : columns, *alpha, VIEW(a, lda, is_transposed),
                 SERIES(x, columns, incx), *beta, SERIES(y, rows, incy));
}

void ROUTINE(symv)(const char *uplo, const int *n, const Real *alpha, Real *a, const int *lda,
                   Real *x, const int *incx, const Real *beta, Real *y, const int *incy) {
    REQUIRE("SYMV ", 1, is_triangle(uplo))
    REQUIRE("SYMV ", 2, *n >= 0)
    REQUIRE("SYMV ", 5, holds(lda, *n))
    REQUIRE("SYMV ", 7, *incx != 0)
    REQUIRE("SYMV ", 10, *incy != 0)
    scale(*n, *beta, SERIES(y, *n, incy));
    if (*alpha != 0)
        add_symmetric(*n, *alpha, VIEW(a, lda, is(uplo, 'U')), SERIES(x, *n, incx),
                      SERIES(y, *n, incy));
}

void ROUTINE(ger)(const int *m, const int *n, const Real *alpha, Real *x, const int *incx, Real *y,
                  const int *incy, Real *a, const int *lda) {
    REQUIRE("GER  ", 1, *m >= 0)
    REQUIRE("GER  ", 2, *n >= 0)
    REQUIRE("GER  ", 5, *incx != 0)
    REQUIRE("GER  ", 7, *incy != 0)
    REQUIRE("GER  ", 9, holds(lda, *m))
    if (*alpha != 0)
        update(*m, *n, *alpha, SERIES(x, *m, incx), SERIES(y, *n, incy), VIEW(a, lda, false));
}

void ROUTINE(syr)(const char *uplo, const int *n, const Real *alpha, Real *x, const int *incx,
                  Real *a, const int *lda) {
    REQUIRE("SYR  ", 1, is_triangle(uplo))
    REQUIRE("SYR  ", 2, *n >= 0)
    REQUIRE("SYR  ", 5, *incx != 0)
    REQUIRE("SYR  ", 7, holds(lda, *n))
    if (*alpha != 0)
        update_symmetric(*n, *alpha, SERIES(x, *n, incx), VIEW(a, lda, is(uplo, 'U')));
}

void ROUTINE(syr2)(const char *uplo, const int *n, const Real *alpha, Real *x, const int *incx,
                   Real *y, const int *incy, Real *a, const int *lda) {
    REQUIRE("SYR2 ", 1, is_triangle(uplo))
    REQUIRE("SYR2 ", 2, *n >= 0)
    REQUIRE("SYR2 ", 5, *incx != 0)
    REQUIRE("SYR2 ", 7, *incy != 0)
    REQUIRE("SYR2 ", 9, holds(lda, *n))
    if (*alpha != 0)
        update_crossed(*n, *alpha, SERIES(x, *n, incx), SERIES(y, *n, incy),
                       VIEW(a, lda, is(uplo, 'U')));
}

/* NAME multiplies, or solves, by the lower or the upper triangle. */
#define TRIANGULAR(name, title, lower, upper)                                                      \
    void ROUTINE(name)(const char *uplo, const char *trans, const char *diag, const int *n,        \
                       Real *a, const int *lda, Real *x, const int *incx) {                        \
        bool is_transposed = !is(trans, 'N');                                                      \
        REQUIRE(title, 1, is_triangle(uplo))                                                       \
        REQUIRE(title, 2, is_operation(trans))                                                     \
        REQUIRE(title, 3, is_diagonal(diag))                                                       \
        REQUIRE(title, 4, *n >= 0)                                                                 \
        REQUIRE(title, 6, holds(lda, *n))                                                          \
        REQUIRE(title, 8, *incx != 0)                                                              \
        if (is(uplo, 'L') != is_transposed)                                                        \
            lower(*n, is(diag, 'U'), VIEW(a, lda, is_transposed), SERIES(x, *n, incx));            \
        else                                                                                       \
            upper(*n, is(diag, 'U'), VIEW(a, lda, is_transposed), SERIES(x, *n, incx));            \
    }

TRIANGULAR(trmv, "TRMV ", multiply_lower, multiply_upper)
TRIANGULAR(trsv, "TRSV ", solve_lower, solve_upper)
