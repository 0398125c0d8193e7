/* Nests that invite a wrong transformation. Each must print what it does when compiled plainly. */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

#define NEST __attribute__((noinline)) void
#define EACH(i, n) for (int i = 0; i < (n); i++)

enum { N = 40 };

NEST last_of_inner(int n, unsigned *a, const unsigned *b, unsigned *c) {
    EACH (i, n) {
        unsigned previous = 0, last = 0;
        int j = 0;
        do {
            int k = 0;
            do {
                last = b[j * n + k];
                a[i * n + k] += last + previous;
            } while (++k < n);
            previous = last;
        } while (++j < n);
        c[i] = previous;
    }
}

NEST chosen_bound(int n, int k, double *a, double *c) {
    EACH (i, n) {
        int end = n - 1;
        if (k > 2) {
            end = n;
            c[i] = 1;
        }
        EACH (j, end)
            *a++ = j;
    }
}

NEST large_times(int n, long now, long start, double *a, const double *gain) {
    EACH (i, n)
        EACH (j, n)
            a[i * n + j] = now + i >= start ? a[i * n + j] * *gain : 1;
}

NEST wrapping_test(size_t n, size_t low, double *a, const double *gain) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            a[i * n + j] = j - low < n - low ? a[i * n + j] * *gain : 2;
}

NEST overflow_test(int n, long start, double *a) {
    EACH (i, n)
        EACH (j, n)
            a[i * n + j] += (long)((unsigned long)start + j) < start ? 1 : 2;
}

NEST wrapping_product(int n, unsigned long pages, double *a, const double *gain) {
    EACH (i, n)
        EACH (j, n)
            a[i * n + j] = (long)(pages * (1UL << 34) + j) > n ? a[i * n + j] * *gain : 3;
}

NEST stale_divisor(int n, int *a, const int *divisor) {
    EACH (i, n) {
        a[(ptrdiff_t)i * n] = i + 1;
        for (int j = 1; j < n; j++)
            a[i * n + j] = j + 1000 / *divisor;
    }
}

NEST stale_index(int n, int *a, const int *which, const int *table) {
    EACH (i, n) {
        a[(ptrdiff_t)i * n] = 1;
        for (int j = 1; j < n; j++)
            a[i * n + j] = j + table[*which];
    }
}

NEST stale_bound(int n, int *a, const int *count, const int *unused) {
    EACH (i, n) {
        a[(ptrdiff_t)i * n] = 0;
        for (int j = 1; j < *count; j++)
            a[i * n + j] = *unused;
    }
}

#define TWICE(code) code code

NEST shared_operands(int n, double d, double *a) {
    EACH (i, n) {
        EACH (j, n) {
            double x = 0.01;
            TWICE(TWICE(TWICE(TWICE(TWICE(x *= 2 - d * x;)))))
            a[i * n + j] *= x;
        }
    }
}

NEST unused_root(int n, int k, double *a, const double *c) {
    EACH (i, n) {
        double root = sqrt(c[i]);
        EACH (j, n)
            a[i * n + j] = j > k ? root : 1;
    }
}

NEST unlike_halves(int n, double *c, const int *lower, const long *upper) {
    EACH (i, n) {
        EACH (j, n) {
            EACH (k, i)
                c[i * n + j] += lower[i * n + k] * 0.5;
            for (int k = i; k < n; k++)
                c[i * n + j] += (double)upper[k] * 0.5;
        }
    }
}

NEST byte_strides(int n, long across, long down, char *a) {
    EACH (i, n)
        EACH (j, n)
            *(double *)(a + i * down + j * across) += j;
}

typedef struct {
    int width, height;
    unsigned char *pixels;
} Image;

/* Its stores could overwrite any field, and it is scheduled all the same. */
NEST brighten(const Image *from, const Image *to) {
    EACH (x, from->width)
        EACH (y, from->height)
            to->pixels[y * to->width + x] = from->pixels[y * from->width + x] / 2 + 100;
}

static double reals[N * N], negatives[N] = {-1};
static int integers[N * N], table[] = {3, 4};
static unsigned naturals[3][N * N];
static unsigned char pixels[2][N * N];

static void show(void) {
    double sum = 0;
    EACH (i, N * N)
        sum += (reals[i] + integers[i] + naturals[0][i] + naturals[2][i] + pixels[1][i]) * (i % 7);
    printf("%a %d\n", sum, errno);
}

int main(void) {
    EACH (i, N * N)
        pixels[0][i] = naturals[1][i] = i;
    last_of_inner(N, naturals[0], naturals[1], naturals[2]), show();
    large_times(N, 1700000000000, 1800000000000, reals, NULL), show();
    wrapping_test(N, N, reals, NULL), show();
    overflow_test(N, LONG_MAX - 9, reals), show();
    overflow_test(N, 9, reals), show();
    wrapping_product(N, 1 << 29, reals, NULL), show();
    chosen_bound(N, 1, reals, negatives), show();
    stale_divisor(N, integers, integers), show();
    integers[0] = 1 << 30;
    stale_index(N, integers, integers, table), show();
    integers[0] = N;
    stale_bound(N, integers, integers, NULL), show();
    shared_operands(N, 3, reals), show();
    brighten(&(Image){N, N, pixels[0]}, &(Image){N, N, pixels[1]}), show();
    unlike_halves(N, reals, integers, (long[N]){-1, 1L << 40}), show();
    byte_strides(N, sizeof *reals, N * sizeof *reals, (char *)reals), show();
    unused_root(N, N, reals, negatives), show();
    return 0;
}
