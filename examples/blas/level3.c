/* Products of matrices, as a textbook defines them. With beta at 0 the result is not read, and with
 * alpha at 0 the operands are not. */
#include "blas.h"

static void multiply(int m, int n, int k, Real alpha, MATRIX(a), MATRIX(b), Real beta, MATRIX(c)) {
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            Real sum = 0;
            for (int l = 0; l < k; l++)
                sum += AT(a, i, l) * AT(b, l, j);
            AT(c, i, j) = alpha * sum + (beta == 0 ? 0 : beta * AT(c, i, j));
        }
    }
}

/* Only the lower triangle of `a` is there. */
static void multiply_symmetric(int m, int n, int k, Real alpha, MATRIX(a), MATRIX(b), Real beta,
                               MATRIX(c)) {
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            Real sum = 0;
            for (int l = 0; l < k; l++)
                sum += (l <= i ? AT(a, i, l) : AT(a, l, i)) * AT(b, l, j);
            AT(c, i, j) = alpha * sum + (beta == 0 ? 0 : beta * AT(c, i, j));
        }
    }
}

/* These two give the lower triangle of `c`. */
static void square(int n, int k, Real alpha, MATRIX(a), Real beta, MATRIX(c)) {
    for (int j = 0; j < n; j++) {
        for (int i = j; i < n; i++) {
            Real sum = 0;
            for (int l = 0; l < k; l++)
                sum += AT(a, i, l) * AT(a, j, l);
            AT(c, i, j) = alpha * sum + (beta == 0 ? 0 : beta * AT(c, i, j));
        }
    }
}

static void cross(int n, int k, Real alpha, MATRIX(a), MATRIX(b), Real beta, MATRIX(c)) {
    for (int j = 0; j < n; j++) {
        for (int i = j; i < n; i++) {
            Real sum = 0;
            for (int l = 0; l < k; l++)
                sum += AT(a, i, l) * AT(b, j, l) + AT(b, i, l) * AT(a, j, l);
            AT(c, i, j) = alpha * sum + (beta == 0 ? 0 : beta * AT(c, i, j));
        }
    }
}

static void multiply_lower(int m, int n, bool is_unit, Real alpha, MATRIX(a), MATRIX(b)) {
    for (int j = 0; j < n; j++) {
        for (int i = m - 1; i >= 0; i--) {
            Real sum = is_unit ? AT(b, i, j) : AT(a, i, i) * AT(b, i, j);
            for (int l = 0; l < i; l++)
                sum += AT(a, i, l) * AT(b, l, j);
            AT(b, i, j) = alpha * sum;
        }
    }
}

static void multiply_upper(int m, int n, bool is_unit, Real alpha, MATRIX(a), MATRIX(b)) {
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            Real sum = is_unit ? AT(b, i, j) : AT(a, i, i) * AT(b, i, j);
            for (int l = i + 1; l < m; l++)
                sum += AT(a, i, l) * AT(b, l, j);
            AT(b, i, j) = alpha * sum;
        }
    }
}

static void solve_lower(int m, int n, bool is_unit, Real alpha, MATRIX(a), MATRIX(b)) {
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < m; i++) {
            Real rest = alpha * AT(b, i, j);
            for (int l = 0; l < i; l++)
                rest -= AT(a, i, l) * AT(b, l, j);
            AT(b, i, j) = is_unit ? rest : rest / AT(a, i, i);
        }
    }
}

static void solve_upper(int m, int n, bool is_unit, Real alpha, MATRIX(a), MATRIX(b)) {
    for (int j = 0; j < n; j++) {
        for (int i = m - 1; i >= 0; i--) {
            Real rest = alpha * AT(b, i, j);
            for (int l = m - 1; l > i; l--)
                rest -= AT(a, i, l) * AT(b, l, j);
            AT(b, i, j) = is_unit ? rest : rest / AT(a, i, i);
        }
    }
}

void ROUTINE(gemm)(const char *transa, const char *transb, const int *m, const int *n, const int *k,
                   const Real *alpha, Real *a, const int *lda, Real *b, const int *ldb,
                   const Real *beta, Real *c, const int *ldc) {
    REQUIRE("GEMM ", 1, is_operation(transa))
    REQUIRE("GEMM ", 2, is_operation(transb))
    REQUIRE("GEMM ", 3, *m >= 0)
    REQUIRE("GEMM ", 4, *n >= 0)
    REQUIRE("GEMM ", 5, *k >= 0)
    REQUIRE("GEMM ", 8, holds(lda, is(transa, 'N') ? *m : *k))
    REQUIRE("GEMM ", 10, holds(ldb, is(transb, 'N') ? *k : *n))
    REQUIRE("GEMM ", 13, holds(ldc, *m))
    multiply(*m, *n, *alpha == 0 ? 0 : *k, *alpha, VIEW(a, lda, !is(transa, 'N')),
             VIEW(b, ldb, !is(transb, 'N')), *beta, VIEW(c, ldc, false));
}

/* From the right, the problem is transposed. */
void ROUTINE(symm)(const char *side, const char *uplo, const int *m, const int *n,
                   const Real *alpha, Real *a, const int *lda, Real *b, const int *ldb,
                   const Real *beta, Real *c, const int *ldc) {
    bool is_right = is(side, 'R');
    int order = is_right ? *n : *m;
    REQUIRE("SYMM ", 1, is_side(side))
    REQUIRE("SYMM ", 2, is_triangle(uplo))
    REQUIRE("SYMM ", 3, *m >= 0)
    REQUIRE("SYMM ", 4, *n >= 0)
    REQUIRE("SYMM ", 7, holds(lda, order))
    REQUIRE("SYMM ", 9, holds(ldb, *m))
    REQUIRE("SYMM ", 12, holds(ldc, *m))
    multiply_symmetric(order, is_right ? *m : *n, *alpha == 0 ? 0 : order, *alpha,
                       VIEW(a, lda, is(uplo, 'U')), VIEW(b, ldb, is_right), *beta,
                       VIEW(c, ldc, is_right));
}

void ROUTINE(syrk)(const char *uplo, const char *trans, const int *n, const int *k,
                   const Real *alpha, Real *a, const int *lda, const Real *beta, Real *c,
                   const int *ldc) {
    REQUIRE("SYRK ", 1, is_triangle(uplo))
    REQUIRE("SYRK ", 2, is_operation(trans))
    REQUIRE("SYRK ", 3, *n >= 0)
    REQUIRE("SYRK ", 4, *k >= 0)
    REQUIRE("SYRK ", 7, holds(lda, is(trans, 'N') ? *n : *k))
    REQUIRE("SYRK ", 10, holds(ldc, *n))
    square(*n, *alpha == 0 ? 0 : *k, *alpha, VIEW(a, lda, !is(trans, 'N')), *beta,
           VIEW(c, ldc, is(uplo, 'U')));
}

void ROUTINE(syr2k)(const char *uplo, const char *trans, const int *n, const int *k,
                    const Real *alpha, Real *a, const int *lda, Real *b, const int *ldb,
                    const Real *beta, Real *c, const int *ldc) {
    bool is_transposed = !is(trans, 'N');
    REQUIRE("SYR2K", 1, is_triangle(uplo))
    REQUIRE("SYR2K", 2, is_operation(trans))
    REQUIRE("SYR2K", 3, *n >= 0)
    REQUIRE("SYR2K", 4, *k >= 0)
    REQUIRE("SYR2K", 7, holds(lda, is_transposed ? *k : *n))
    REQUIRE("SYR2K", 9, holds(ldb, is_transposed ? *k : *n))
    REQUIRE("SYR2K", 12, holds(ldc, *n))
    cross(*n, *alpha == 0 ? 0 : *k, *alpha, VIEW(a, lda, is_transposed),
          VIEW(b, ldb, is_transposed), *beta, VIEW(c, ldc, is(uplo, 'U')));
}

/* NAME multiplies, or solves, by the lower or the upper triangle. */
#define TRIANGULAR(name, title, lower, upper)                                                      \
    void ROUTINE(name)(const char *side, const char *uplo, const char *trans, const char *diag,    \
                       const int *m, const int *n, const Real *alpha, Real *a, const int *lda,     \
                       Real *b, const int *ldb) {                                                  \
        bool is_right = is(side, 'R'), is_transposed = is(trans, 'N') == is_right;                 \
        int order = is_right ? *n : *m, others = is_right ? *m : *n;                               \
        REQUIRE(title, 1, is_side(side))                                                           \
        REQUIRE(title, 2, is_triangle(uplo))                                                       \
        REQUIRE(title, 3, is_operation(trans))                                                     \
        REQUIRE(title, 4, is_diagonal(diag))                                                       \
        REQUIRE(title, 5, *m >= 0)                                                                 \
        REQUIRE(title, 6, *n >= 0)                                                                 \
        REQUIRE(title, 9, holds(lda, order))                                                       \
        REQUIRE(title, 11, holds(ldb, *m))                                                         \
        if (*alpha == 0)                                                                           \
            multiply(*m, *n, 0, 0, VIEW(a, lda, false), VIEW(a, lda, false), 0,                    \
                     VIEW(b, ldb, false));                                                         \
        else if (is(uplo, 'L') != is_transposed)                                                   \
            lower(order, others, is(diag, 'U'), *alpha, VIEW(a, lda, is_transposed),               \
                  VIEW(b, ldb, is_right));                                                         \
        else                                                                                       \
            upper(order, others, is(diag, 'U'), *alpha, VIEW(a, lda, is_transposed),               \
                  VIEW(b, ldb, is_right));                                                         \
    }

TRIANGULAR(trmm, "TRMM ", multiply_lower, multiply_upper)
TRIANGULAR(trsm, "TRSM ", solve_lower, solve_upper)
