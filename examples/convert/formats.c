/* Chooses a codec by a file's name. */
#include "formats.h"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <string.h>

enum { JPEG_QUALITY = 90 };

Image image_read(const char *path) {
    Image image = {0};
    image.pixels = stbi_load(path, &image.width, &image.height, &image.channels, 0);
    return image;
}

bool image_write(const char *path, const Image *image) {
    const char *suffix = strrchr(path, '.');
    int width = image->width;
    int height = image->height;
    if (!suffix)
        return false;
    if (strcmp(suffix, ".png") == 0)
        return stbi_write_png(path, width, height, image->channels, image->pixels, 0);
    if (strcmp(suffix, ".bmp") == 0)
        return stbi_write_bmp(path, width, height, image->channels, image->pixels);
    if (strcmp(suffix, ".tga") == 0)
        return stbi_write_tga(path, width, height, image->channels, image->pixels);
    return strcmp(suffix, ".jpg") == 0 &&
           stbi_write_jpg(path, width, height, image->channels, image->pixels, JPEG_QUALITY);
}
