/* The loader splits its list at spaces, so the library goes by the name of a descriptor. */
#include "driver/residence.h"

#include "support/files.h"
#include "toolchain/drivers.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD"
#define DESCRIPTORS "/proc/self/fd/"

bool residence_is_free(void) {
    return !g_getenv(PRELOAD);
}

bool residence_prepare(const char *preloads, GError **error) {
    g_autofree char *folder = path_of_executables();
    g_autofree char *library = g_build_filename(folder, RESIDENT_LIBRARY, NULL);
    int descriptor = open(library, O_RDONLY);
    if (descriptor < 0)
        return fail(error, ERROR_FAILED, "cannot open %s: %s", library, g_strerror(errno));
    g_autofree char *list = g_strdup_printf(DESCRIPTORS "%d %s", descriptor, preloads);
    g_setenv(PRELOAD, list, true);
    return true;
}

void residence_settle(void) {
    g_autofree char *library = g_strdelimit(g_strdup(g_getenv(PRELOAD)), " ", '\0');
    path_adopt_executable(library);
    close((int)g_ascii_strtoll(library + strlen(DESCRIPTORS), NULL, 10));
    g_unsetenv(PRELOAD);
}
