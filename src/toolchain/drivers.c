/* The table of drivers. The first match counts, and the last row matches all. */
#include "toolchain/drivers.h"

#include <fnmatch.h>

#define COMPILER                                                                                   \
    "(cc|c\\+\\+|gcc|g\\+\\+|clang|clang\\+\\+|gfortran|flang|flang-new|f77|f95)(-[0-9.]+)?$"
#define TRIPLE "([^-]+-.+?|avr|msp430|aarch64|arm\\w*|thumb\\w*|riscv\\d*|x86_64|i.86)"

const Driver DRIVERS[] = {
    {"hone-c++", "CXX", CLANG_CXX, "*++*"},
    {"hone-fc", "FC", FLANG, "@(hone-fc|*flang*|*fortran*|f77|f95)"},
    {"hone-cc", "CC", CLANG_C, "*"},
    {},
};

const Driver *driver_like(const char *compiler) {
    g_autofree char *name = g_path_get_basename(compiler);
    const Driver *driver = DRIVERS;
    while (driver[1].name && fnmatch(driver->marks, name, FNM_EXTMATCH) != 0)
        driver++;
    return driver;
}

bool compiler_is_named(const char *path) {
    return g_regex_match_simple("(^|[/-])" COMPILER, path, G_REGEX_RAW, 0);
}

void compiler_add_target(const char *name, Words *arguments) {
    g_autoptr(GRegex) prefixed = g_regex_new("^" TRIPLE "-" COMPILER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(prefixed, name, 0, &match))
        g_ptr_array_insert(arguments, 0,
                           g_match_info_expand_references(match, "--target=\\1", NULL));
}
