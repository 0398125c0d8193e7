/* hone's drivers, and the compilers that they stand for. */
#pragma once

#include "support/words.h"

#define CLANG_C HONE_LLVM_BIN "/clang"
#define CLANG_CXX HONE_LLVM_BIN "/clang++"
#define OPT HONE_LLVM_BIN "/opt"
#define FLANG HONE_LLVM_BIN "/flang"

/* Beside the drivers; see driver/residence.h. */
#define RESIDENT_LIBRARY "libhone.so"

typedef struct {
    const char *name;
    const char *variable; /* That names it to a build. */
    const char *compiler;
    const char *marks; /* A shell pattern for the names of compilers of its language. */
} Driver;

/* Ends with a row without a name. */
extern const Driver DRIVERS[];

/* The driver for the language of any compiler, or of one of our own, by its name. */
const Driver *driver_like(const char *compiler);

/* Whether a path is named like a compiler: `cc`, `clang++-22`, `arm-none-eabi-gcc`. */
bool compiler_is_named(const char *path);

/* If a compiler's name starts with a triple, puts `--target` with that before its arguments. */
void compiler_add_target(const char *name, Words *arguments);
