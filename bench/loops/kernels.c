/* Ten kernels that no BLAS has, as people write them. They were fixed before any was measured. Each
 * takes a size and four arrays of n * n doubles, of which the first is positive definite. */
#include <math.h>

#define ARRAY(name) double *name __attribute__((unused))
#define KERNEL(name) void name(int n, ARRAY(first), ARRAY(second), ARRAY(third), ARRAY(fourth))
#define GRID(name, ...) double(*restrict name) __VA_ARGS__

enum { STEPS = 20 };

static void relax(int steps, int n, GRID(a, [n]), GRID(b, [n])) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i][j] = 0.2 * (a[i][j] + a[i][j - 1] + a[i][j + 1] + a[i - 1][j] + a[i + 1][j]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = 0.2 * (b[i][j] + b[i][j - 1] + b[i][j + 1] + b[i - 1][j] + b[i + 1][j]);
    }
}

KERNEL(jacobi) {
    relax(STEPS, n, (void *)second, (void *)third);
}

static void diffuse(int steps, int n, GRID(a, [n][n]), GRID(b, [n][n])) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    b[i][j][k] =
                        0.4 * a[i][j][k] + 0.1 * (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] +
                                                  a[i][j + 1][k] + a[i][j][k - 1] + a[i][j][k + 1]);
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    a[i][j][k] =
                        0.4 * b[i][j][k] + 0.1 * (b[i - 1][j][k] + b[i + 1][j][k] + b[i][j - 1][k] +
                                                  b[i][j + 1][k] + b[i][j][k - 1] + b[i][j][k + 1]);
    }
}

KERNEL(heat) {
    diffuse(STEPS, (int)cbrt((double)n * n), (void *)second, (void *)third);
}

__attribute__((noinline)) void filter(int n, int size, GRID(image, [n]), GRID(weights, [size]),
                                      GRID(out, [n])) {
    for (int y = 0; y <= n - size; y++) {
        for (int x = 0; x <= n - size; x++) {
            double sum = 0;
            for (int v = 0; v < size; v++)
                for (int u = 0; u < size; u++)
                    sum += weights[v][u] * image[y + v][x + u];
            out[y][x] = sum;
        }
    }
}

KERNEL(blur) {
    filter(n, 7, (void *)second, (void *)third, (void *)fourth);
}

static void convolve(int channels, int n, GRID(in, [n + 2][n + 2]), GRID(weights, [channels][3][3]),
                     GRID(out, [n][n])) {
    for (int o = 0; o < channels; o++)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                out[o][y][x] = 0;
                for (int c = 0; c < channels; c++)
                    for (int v = 0; v < 3; v++)
                        for (int u = 0; u < 3; u++)
                            out[o][y][x] += weights[o][c][v][u] * in[c][y + v][x + u];
            }
}

KERNEL(layer) {
    convolve(n / 12, n / 12, (void *)second, (void *)third, (void *)fourth);
}

static void decompose(int n, GRID(a, [n])) {
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
    }
}

KERNEL(lu) {
    decompose(n, (void *)first);
}

static void factor(int n, GRID(a, [n])) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = a[i][j];
            for (int k = 0; k < j; k++)
                rest -= a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(rest) : rest / a[j][j];
        }
    }
}

KERNEL(cholesky) {
    factor(n, (void *)first);
}

static void covary(int count, int n, GRID(data, [n]), double *restrict mean, GRID(out, [n])) {
    for (int j = 0; j < n; j++) {
        mean[j] = 0;
        for (int k = 0; k < count; k++)
            mean[j] += data[k][j];
        mean[j] /= count;
    }
    for (int i = 0; i < n; i++) {
        for (int j = i; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < count; k++)
                sum += (data[k][i] - mean[i]) * (data[k][j] - mean[j]);
            out[i][j] = out[j][i] = sum / (count - 1);
        }
    }
}

KERNEL(covariance) {
    covary(n, n, (void *)second, third, (void *)fourth);
}

static void multiply_three(int n, GRID(a, [n]), GRID(b, [n]), GRID(c, [n]), GRID(product, [n])) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            product[i][j] = 0;
            for (int k = 0; k < n; k++)
                product[i][j] += a[i][k] * b[k][j];
        }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i][j] = 0;
            for (int k = 0; k < n; k++)
                a[i][j] += product[i][k] * c[k][j];
        }
}

KERNEL(chain) {
    multiply_three(n, (void *)first, (void *)second, (void *)third, (void *)fourth);
}

static void shorten(int n, GRID(a, [n]), GRID(b, [n]), GRID(paths, [n])) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                if (a[i][k] + b[k][j] < paths[i][j])
                    paths[i][j] = a[i][k] + b[k][j];
}

KERNEL(min_plus) {
    shorten(n, (void *)second, (void *)third, (void *)fourth);
}

static void measure(int n, int features, GRID(a, [features]), GRID(b, [features]), GRID(out, [n])) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < features; k++)
                sum += fabs(a[i][k] - b[j][k]);
            out[i][j] = sum;
        }
    }
}

KERNEL(distances) {
    measure(n, n / 4, (void *)second, (void *)third, (void *)fourth);
}
