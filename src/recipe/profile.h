/* A training run's counts, as part of a recipe. A profile is a tree from a function's name to its
 * Counts. It is not changed once a recipe has it, so recipes share it. */
#pragma once

#include "ir/llvm.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/words.h"

typedef struct {
    Hash fingerprint; /* Of the function that was counted. */
    unsigned length;
    uint64_t counts[]; /* As in ir/choices.h; only a 0 for one that never ran. */
} Counts;

#define PROFILE_KEYWORD "counts"

GTree *profile_new(void);
void profile_put(GTree *profile, const char *function, Hash fingerprint, const uint64_t *counts,
                 unsigned length);

/* The line `counts FUNCTION HASH NUMBER...`. Fails with ERROR_LOCK. */
bool profile_read_line(GTree *profile, const Words *line, GError **error);
void profile_write(GTree *profile, GString *text);

/* Gives unoptimised IR the counts. A function that is new, has changed or never ran gets none, so
 * it is compiled as it would be without a profile. */
void profile_apply(GTree *profile, LLVMModuleRef module);

/* In each of some units' profiles, gives a function that never ran there the counts of an equal one
 * that ran elsewhere. A linker keeps one copy of an inline function. */
void profiles_share(GPtrArray *profiles);
