/* compile_commands.json, as CMake, Meson and Bear write it. */
#pragma once

#include "support/error.h"
#include "support/words.h"

typedef struct {
    char *directory;
    Words *arguments;   /* Without the compiler and any launcher before it. */
    const char *driver; /* Ours, for the language of the compiler named. */
} CompileCommand;

/* `path` is the file or its folder. Returns an array that owns its CompileCommands. */
GPtrArray *compdb_read(const char *path, GError **error);
