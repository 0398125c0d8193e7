/* The table of drivers. The first match counts, and the last row matches all. */
#include "toolchain/drivers.h"

#include <glib.h>

#include <fnmatch.h>

const Driver DRIVERS[] = {
    {"hone-c++", "CXX", CLANG_CXX, "*++*"},
    {"hone-fc", "FC", FLANG, "@(hone-fc|*flang*|*fortran*|f77|f95)"},
    {"hone-cc", "CC", CLANG_C, "*"},
    {0},
};

const Driver *driver_like(const char *compiler) {
    g_autofree char *name = g_path_get_basename(compiler);
    const Driver *driver = DRIVERS;
    while (driver[1].name && fnmatch(driver->marks, name, FNM_EXTMATCH) != 0)
        driver++;
    return driver;
}
