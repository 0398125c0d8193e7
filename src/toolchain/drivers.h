/* hone's drivers, and the compilers that they stand for. */
#pragma once

#define CLANG_C HONE_LLVM_BIN "/clang"
#define CLANG_CXX HONE_LLVM_BIN "/clang++"
#define OPT HONE_LLVM_BIN "/opt"
#define FLANG HONE_LLVM_BIN "/flang"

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
