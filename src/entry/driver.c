/* The executables hone-cc, hone-c++ and hone-fc. */
#include "driver/main.h"

int main(int argc, char **argv) {
    (void)argc;
    return driver_main(argv, HONE_PRELOADS);
}
