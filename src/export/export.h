/* `hone export`: what stock clang and opt can replay of the lock's recipes. */
#pragma once

#include "recipe/lock.h"
#include "support/words.h"

/* One way to compile a unit with stock tools. */
typedef struct {
    char *passes;        /* For opt; NULL if clang runs its own pipeline. */
    Words *opt_options;  /* These two are LLVM's, without `-mllvm`. */
    Words *back_options; /* For clang. */
    Score score;         /* SCORE_FAILED if there is no such way. */
} Way;

typedef struct {
    const Entry *entry;
    const char *obstacle; /* Why there is no way at all, or NULL. */
    bool is_link;         /* The options are for the linker, under -flto. */
    bool is_remeasured;   /* With the stock tools. Otherwise the scores are the lock's. */
    Score baseline;
    Way flags, opt;
} Export;

/* An array that owns an Export for each of `entries`, which it borrows. */
GPtrArray *export_entries(const Lock *lock, const GPtrArray *entries, bool tries_opt, unsigned jobs,
                          GError **error);
