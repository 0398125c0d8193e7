/* Pools: named sets of steps and knobs that a search may draw from. */
#pragma once

#include "passes/knob.h"
#include "passes/step.h"

typedef struct {
    const char *name;
    const char *summary;
    Tier highest;        /* Beyond TIER_TRUSTED, a result must pass the user's --check. */
    const char *letters; /* For a classic pool, its steps; it has no knobs. Otherwise NULL. */
    bool is_stock; /* Recipes are the stock pipeline with options, which clang's flags can say. */
} Pool;

/* Ends with a row without a name. The first is the default. */
extern const Pool POOLS[];

/* A row's name, or `classic:LETTERS`. The pool borrows the text. Fails with ERROR_USAGE. */
bool pool_read(const char *text, Pool *pool, GError **error);

bool pool_has_step(const Pool *pool, unsigned kind, const Target *target);

/* How many of the knob's values it has, from the first. A knob that the user's own flags set is not
 * ours to change. */
unsigned pool_knob_choices(const Pool *pool, unsigned kind, const Target *target);

/* `rvzcod` as steps. Fails with ERROR_USAGE. */
bool letters_read(const char *letters, Sequence *sequence, GError **error);
