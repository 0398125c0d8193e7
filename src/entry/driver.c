/* The executables hone-cc, hone-c++ and hone-fc. */
#include "driver/main.h"

int main(int, char **argv) {
    return driver_main(argv, HONE_PRELOADS);
}
