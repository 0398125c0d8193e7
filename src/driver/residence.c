/* The loader splits its list at spaces, so the library goes by the name of a descriptor. Our part
 * of the list ends at a colon, and the user's own follows. */
#include "driver/residence.h"

#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD"
#define DESCRIPTORS "/proc/self/fd/"

bool residence_prepare(const char *preloads, GError **error) {
    g_autofree char *folder = path_of_executables();
    g_autofree char *library = g_build_filename(folder, HONE_RESIDENT, NULL);
    int descriptor = open(library, O_RDONLY);
    if (descriptor < 0)
        return fail(error, ERROR_FAILED, "cannot open %s: %s", library, g_strerror(errno));
    const char *theirs = g_getenv(PRELOAD);
    g_autofree char *list = g_strdup_printf(DESCRIPTORS "%d %s%s%s", descriptor, preloads,
                                            theirs ? ":" : "", theirs ? theirs : "");
    g_setenv(PRELOAD, list, true);
    return true;
}

void residence_settle(void) {
    g_auto(GStrv) lists = g_strsplit(g_getenv(PRELOAD), ":", 2);
    const char *library = g_strdelimit(lists[0], " ", '\0');
    path_adopt_executable(library);
    close((int)g_ascii_strtoll(library + strlen(DESCRIPTORS), NULL, 10));
    if (lists[1])
        g_setenv(PRELOAD, lists[1], true);
    else
        g_unsetenv(PRELOAD);
}
