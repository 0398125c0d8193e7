/* Reports a wrong argument. A program may define its own. */
#include "blas.h"

#include <stdio.h>

void xerbla_(const char *title, const int *argument, size_t length) {
    (void)fprintf(stderr, "%.*s: argument %d is wrong\n", (int)length, title, *argument);
}
