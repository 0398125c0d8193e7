/* Sums over several loops, whose order must be kept. main prints a hash of each one's result. */
#include <stdio.h>

enum { SIDE = 21, DEPTH = 19, ROOM = 20000 };
#define APART __attribute__((noinline))
#define EACH(counter, count) for (int counter = 0; counter < (count); counter++)

APART void channels_first(int n, int depth, double in[][n + 2][n + 2],
                          double weights[][depth][3][3], double out[][n][n]) {
    EACH (o, depth)
        EACH (y, n)
            EACH (x, n) {
                out[o][y][x] = 0;
                EACH (c, depth)
                    EACH (v, 3)
                        EACH (u, 3)
                            out[o][y][x] += weights[o][c][v][u] * in[c][y + v][x + u];
            }
}

APART void channels_last(int n, int depth, double in[][n + 2][depth],
                         double weights[][3][depth][depth], double out[][n][depth]) {
    EACH (y, n)
        EACH (x, n)
            EACH (o, depth) {
                double sum = 0;
                EACH (v, 3)
                    EACH (u, 3)
                        EACH (c, depth)
                            sum += weights[v][u][c][o] * in[y + v][x + u][c];
                out[y][x][o] = sum;
            }
}

APART void contract(int n, double a[][n][n], double b[][n][n], double out[][n]) {
    EACH (i, n)
        EACH (j, n)
            EACH (k, n)
                EACH (l, n)
                    out[i][j] += a[i][k][l] * b[l][k][j];
}

static double first[ROOM], second[ROOM], result[ROOM];

static void show(void) {
    unsigned long hash = 0;
    for (const unsigned char *byte = (void *)result; byte < (unsigned char *)(result + ROOM);
         byte++)
        hash = 31 * hash + *byte;
    printf("%lx\n", hash);
}

int main(void) {
    EACH (i, ROOM) {
        first[i] = (i % 13) / 7.0;
        second[i] = (i % 29) / 11.0;
    }
    channels_first(SIDE, DEPTH, (void *)first, (void *)second, (void *)result);
    show();
    channels_last(SIDE, DEPTH, (void *)first, (void *)second, (void *)result);
    show();
    contract(SIDE, (void *)first, (void *)second, (void *)result);
    show();
}
