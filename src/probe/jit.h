/* Loads an object into this process. */
#pragma once

#include "support/error.h"

#include <llvm-c/Error.h>
#include <stdint.h>

typedef struct Jit Jit;

/* Its imports are this process's symbols, and one more. */
Jit *jit_new(GBytes *object, const char *name, void *address, GError **error);
void jit_free(Jit *jit);

/* 0 if it fails. */
uintptr_t jit_find(Jit *jit, const char *name, GError **error);

/* Consumes the result. */
bool jit_check(LLVMErrorRef result, GError **error);
