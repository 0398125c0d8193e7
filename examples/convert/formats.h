#pragma once

#include <stdbool.h>

typedef struct {
    int width, height, channels;
    unsigned char *pixels;
} Image;

/* `pixels` is NULL on failure; otherwise the caller frees it. */
Image image_read(const char *path);

/* The path's suffix chooses the format: png, bmp, tga or jpg. */
bool image_write(const char *path, const Image *image);
