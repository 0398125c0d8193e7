/* What a candidate is worth under an objective. Lower is better. */
#pragma once

#include "support/words.h"

#include <math.h>

typedef double Score;

/* The score of a candidate that could not be built or measured. */
#define SCORE_FAILED ((Score)INFINITY)

/* A tree from names to scores. */
static inline GTree *scores_new(void) {
    return tree_of_names_new(g_free);
}

static inline void scores_put(GTree *scores, const char *name, Score score) {
    g_tree_insert(scores, g_strdup(name), g_memdup2(&score, sizeof score));
}

/* 0 for a name that is absent. */
static inline Score scores_get(GTree *scores, const char *name) {
    const Score *score = g_tree_lookup(scores, name);
    return score ? *score : 0;
}
