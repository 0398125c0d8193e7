/* What each part of a locked recipe is worth: how much the score rises without it. */
#pragma once

#include "tune/hunt/judge.h"

typedef struct {
    const char *part; /* A part's name, "inline", "hint", "profile" or "function". */
    char *function;   /* For a step of one function's own; otherwise NULL. */
    char *what;       /* The step, knob or call site; NULL for all of a function's own steps. */
    Score worth;      /* SCORE_FAILED if the recipe cannot ship without it. */
} Finding;

typedef struct {
    const Entry *entry;
    bool measured;    /* False if the store lacks the unit: every worth is then NAN. */
    GArray *findings; /* Finding, in the recipe's order. */
    bool is_unitwise; /* Otherwise only whole builds could measure it. */
} Explanation;

/* An Explanation for each of the entries, which are the lock's. The array owns them. */
GPtrArray *explain(const Lock *lock, const GPtrArray *entries, unsigned jobs, GError **error);

/* Leaves in the store the scores that explaining the unit's `found` recipe will need. */
void explain_in_advance(const Judge *judge, const Unit *unit);
