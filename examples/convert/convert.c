/* convert INPUT OUTPUT */
#include "formats.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: convert INPUT OUTPUT.{png,bmp,tga,jpg}\n", stderr);
        return 2;
    }
    Image image = image_read(argv[1]);
    bool done = image.pixels && image_write(argv[2], &image);
    if (!done)
        (void)fprintf(stderr, "convert: cannot convert %s to %s\n", argv[1], argv[2]);
    free(image.pixels);
    return !done;
}
