/* Runs a program from its objects with no link and no exec: LLVM's JIT links them into memory that
 * a host (runtime/host.c) shares, and the host forks. A process can have one loader at a time. */
#pragma once

#include "support/error.h"
#include "support/process.h"

typedef struct Loader Loader;

/* `command` is for the shell, and must end by becoming the host. */
Loader *loader_new(const char *command, const char *const *environment, GError **error);
void loader_free(Loader *loader);

typedef struct {
    const GPtrArray *objects;  /* GBytes, of position-independent code. */
    const char *const *starts; /* Functions to call before `main`. */
    const char *name;          /* For argv[0]. */
    const char *setting;       /* NAME=VALUE, for its environment. */
    bool is_sealed;            /* It dies if it writes to a file. */
} Program;

/* Gives its status and standard output. Waits for as long as it runs. Fails if it cannot be linked
 * in this way. */
bool loader_run(Loader *loader, const Program *program, Outcome *outcome, GError **error);
