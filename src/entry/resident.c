/* The library that a driver preloads into clang. It takes the place of clang's `main` and goes on
 * with the driver's call, where every run of clang or of `hone` is now a fork. */
#include "cli/main.h"
#include "driver/main.h"
#include "driver/residence.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/drivers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

/* Destructors run in reverse. So those of what a stage made, its buffered output among it, have run
 * by now. The rest would only touch every page of LLVM's data. */
static void leave(int status, void *) {
    (void)fflush(NULL);
    _exit(status);
}

static int drive_here(int, char **argv) {
    on_exit(leave, NULL);
    residence_settle();
    g_autofree char *hone = path_of_hone();
    process_hold(hone, cli_main);
    return driver_main(argv, NULL);
}

typedef void Hook(void);
typedef int Start(Main *main, int argc, char **argv, Hook *init, Hook *fini, Hook *loader_fini,
                  void *stack_end);

/* Every executable hands its `main` to this function of the C library (Linux Standard Base). */
__attribute__((visibility("default"))) Start start_main __asm__("__libc_start_main");

int start_main(Main *main, int argc, char **argv, Hook *init, Hook *fini, Hook *loader_fini,
               void *stack_end) {
    process_hold(CLANG_C, main);
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(drive_here, argc, argv, init, fini, loader_fini, stack_end);
}
