/* Products of matrices, as different people write them. main prints a sum of each one's result. */
#include <stddef.h>
#include <stdio.h>

enum { ROWS = 70 };
#define APART __attribute__((noinline))

APART void flat(int n, int ld, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * ld + j] += a[i * ld + k] * b[k * ld + j];
}

APART void variable(size_t n, size_t ld, double a[][ld], double b[][ld], double c[][ld]) {
    for (size_t k = 0; k != n; ++k)
        for (size_t j = 0; j != n; ++j)
            for (size_t i = 0; i != n; ++i)
                c[i][j] += a[i][k] * b[k][j];
}

APART void fixed(int n, double a[][ROWS], double b[][ROWS], double c[][ROWS]) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = 2 * sum + c[i][j];
        }
    }
}

APART void wrapping(unsigned n, unsigned ld, const double *a, const double *b, double *c) {
    for (unsigned i = n; i-- > 0;)
        for (unsigned k = 0; k < n; k++) {
            double factor = a[i * ld + k];
            for (unsigned j = 0; j < n; j++)
                c[i * ld + j] += factor * b[k * ld + j];
        }
}

APART void by_reference(const int *n, const int *ld, const double *alpha, const double *a,
                        const double *b, double *c) {
    for (int j = 0; j < *n; j++) {
        for (int i = 0; i < *n; i++)
            c[i + j * *ld] *= 2;
        for (int k = 0; k < *n; k++)
            for (int i = 0; i < *n; i++)
                c[i + j * *ld] += *alpha * b[k + j * *ld] * a[i + k * *ld];
    }
}

APART void pointers(int n, int ld, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++, a += ld, c += ld) {
        for (int j = 0; j < n; j++) {
            const double *column = b + j;
            for (const double *row = a; row < a + n; row++, column += ld)
                c[j] += *row * *column;
        }
    }
}

APART void running(int n, int ld, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * ld + k] * b[k * ld + j];
            *c++ = sum;
        }
    }
}

typedef struct {
    int rows, columns;
    double *data;
} Matrix;

static double *at(const Matrix *matrix, int row, int column) {
    return &matrix->data[row * matrix->columns + column];
}

APART void structures(const Matrix *a, const Matrix *b, Matrix *c) {
    for (int i = 0; i < c->rows; i++)
        for (int j = 0; j < c->rows; j++)
            for (int k = 0; k < a->rows; k++)
                *at(c, i, j) += *at(a, i, k) * *at(b, k, j);
}

static double dot(int n, const double *x, const double *y) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

APART void helpers(int n, int ld, const double *a, const double *b, double *c) {
    for (long i = 0; i < n; i++)
        for (long j = 0; j <= i; j++)
            c[i * ld + j] = dot(n, a + i * ld, b + j * ld);
}

APART void mirrored(int n, int ld, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < i; k++)
                sum += a[i * ld + k] * b[k * ld + j];
            for (int k = i; k < n; k++)
                sum += b[k * ld + j] * a[k * ld + i];
            c[i * ld + j] = sum;
        }
    }
}

APART void eliminating(int n, int ld, double *a) {
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            double factor = a[i * ld + k] / a[k * ld + k];
            for (int j = k; j < n; j++)
                a[i * ld + j] -= factor * a[k * ld + j];
        }
    }
}

APART void integers(int n, int ld, const short *a, const short *b, int *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * ld + j] += a[i * ld + k] * b[j * ld + k];
}

static double a[ROWS][ROWS], b[ROWS][ROWS], c[ROWS][ROWS];
static short narrow[ROWS * ROWS];
static int wide[ROWS * ROWS];

static void report(void) {
    double sum = 0;
    for (int i = 0; i < ROWS * ROWS; i++) {
        sum += (c[i / ROWS][i % ROWS] + wide[i]) * (i % 13);
        a[i / ROWS][i % ROWS] = 1.0 / (i % 31 + 1);
        b[i / ROWS][i % ROWS] = 1.0 / (i % 17 + 1);
        c[i / ROWS][i % ROWS] = i % (ROWS + 1) ? 1.0 / (i % 5 + 3) : ROWS;
        narrow[i] = (short)(i % 101 - 50);
    }
    printf("%a\n", sum);
}

int main(void) {
    for (int n = 0; n <= ROWS; n += n < 3 ? 1 : 22) {
        int ld = ROWS;
        report(), flat(n, ld, *a, *b, *c);
        report(), flat(n, ld, *a, *c, *c);
        report(), variable((size_t)n, ROWS, a, b, c);
        report(), fixed(n, a, b, c);
        report(), wrapping((unsigned)n, ROWS, *a, *b, *c);
        report(),
            by_reference(&n, n ? &ld : NULL, n ? &c[0][n == 25 ? 0 : ROWS - 1] : NULL, *a, *b, *c);
        report(), pointers(n, ld, *a, *b, *c);
        report(), running(n, ld, *a, *b, *c);
        report(), structures(&(Matrix){n, ld, *a}, &(Matrix){n, ld, *b}, &(Matrix){n, ld, *c});
        report(), helpers(n, ld, *a, *b, *c);
        report(), mirrored(n, ld, *a, *b, *c);
        report(), eliminating(n, ld, *c);
        report(), integers(n, ld, narrow, narrow, wide);
    }
    report();
    return 0;
}
