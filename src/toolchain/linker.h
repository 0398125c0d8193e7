/* The link job of a plan under -flto, run as it stands or in two halves: one that merges the
 * bitcode of its inputs into a module, and one that links an object in that bitcode's place. */
#pragma once

#include "support/error.h"
#include "support/words.h"

typedef struct {
    const Words *argv; /* Borrowed. */
    const char *output;
    const char *handover; /* Why it must run as it stands, or NULL. */
    bool is_lld;
    GArray *inputs; /* Those with bitcode, once they are gathered. */
    Words *bitcode; /* Private copies of all of it, likewise. */
} Linker;

Linker *linker_new(const Words *argv);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

/* Flags that make clang generate code as this link would. */
void linker_add_code_flags(const Linker *linker, Words *arguments);

/* As it stands. If `objects` is not NULL, that folder gets the objects that it compiled. */
bool linker_run(const Linker *linker, const char *objects, GString *diagnostics, GError **error);

/* Copies the bitcode of its objects and archives into `folder`. The rest need this first. */
bool linker_gather(Linker *linker, const char *folder, GError **error);

/* Writes what the link would optimise: the modules that it needs, with all that it can hide hidden.
 * ThinLTO modules must have been made plain ones. */
bool linker_merge(const Linker *linker, const char *module, GError **error);

/* `output` may be NULL for its own. Fails if any bitcode has escaped notice. */
bool linker_run_with(const Linker *linker, const char *object, const char *output,
                     GString *diagnostics, GError **error);
