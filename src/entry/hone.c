/* The executable `hone`. */
#include "cli/main.h"

int main(int argc, char **argv) {
    return cli_main(argc, argv);
}
