/* Runs a product in threads with the smallest stacks, and then with no memory to be had. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

enum { THREADS = 4, ROWS = 150 };

__attribute__((noinline)) void multiply(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
    }
}

static double matrices[THREADS][2][ROWS * ROWS];

static void *work(void *data) {
    double (*own)[ROWS * ROWS] = data;
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < ROWS * ROWS; i++)
            own[0][i] = own[1][i] / ROWS / ROWS + 1.0 / (double)(i % 19 + (own - *matrices) + 1);
        multiply(ROWS - round, own[0], own[0], own[1]);
    }
    return NULL;
}

int main(int argc, char **argv) {
    (void)argv;
    pthread_attr_t attributes;
    pthread_t threads[THREADS];
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    printf("%d\n", argc > 1 ? setrlimit(RLIMIT_AS, &(struct rlimit){0}) : 0);
    errno = 0;
    for (int i = 0; i < THREADS; i++)
        argc > 1 ? (void)work(matrices[i])
                 : (void)pthread_create(&threads[i], &attributes, work, matrices[i]);
    printf("%d\n", errno);
    for (int i = 0; i < THREADS; i++) {
        double sum = argc > 1 ? 0 : pthread_join(threads[i], NULL);
        for (int j = 0; j < ROWS * ROWS; j++)
            sum += matrices[i][1][j] * (j % 11);
        printf("%a\n", sum);
    }
    return 0;
}
