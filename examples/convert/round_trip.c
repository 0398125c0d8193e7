/* Writes pictures in every format and reads them back: exactly, or for JPEG closely. */
#include "formats.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 131, HEIGHT = 77, MOST_CHANNELS = 4 };

static const struct {
    const char *path;
    int channels;
    double tolerance; /* Mean difference in a sample. */
} CASES[] = {
    {"trip.png", 1, 0}, {"trip.png", 2, 0}, {"trip.png", 3, 0}, {"trip.png", 4, 0},
    {"trip.bmp", 3, 0}, {"trip.tga", 1, 0}, {"trip.tga", 4, 0}, {"trip.jpg", 3, 4},
};

/* Gradients, flat squares and a little noise, so that every filter and run length has work. */
static void paint(const Image *image) {
    unsigned char *sample = image->pixels;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < image->channels; channel++)
                *sample++ = (x / 16 + y / 16) % 3 == 0 ? 120 : 40 + x + y * channel / 4 + x * y % 3;
}

static bool survives(const char *path, int channels, double tolerance) {
    static unsigned char pixels[WIDTH * HEIGHT * MOST_CHANNELS];
    Image before = {WIDTH, HEIGHT, channels, pixels};
    paint(&before);
    Image after = image_write(path, &before) ? image_read(path) : (Image){0};
    bool same = after.pixels && after.width == WIDTH && after.height == HEIGHT &&
                after.channels == channels;
    double difference = 0;
    for (int i = 0; same && i < WIDTH * HEIGHT * channels; i++)
        difference += abs(pixels[i] - after.pixels[i]);
    free(after.pixels);
    (void)remove(path);
    return same && difference <= tolerance * WIDTH * HEIGHT * channels;
}

int main(void) {
    int failures = 0;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        bool passed = survives(CASES[i].path, CASES[i].channels, CASES[i].tolerance);
        printf("%s, %d channels: %s\n", CASES[i].path, CASES[i].channels, passed ? "ok" : "WRONG");
        failures += !passed;
    }
    return failures != 0;
}
