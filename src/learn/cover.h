/* The k best recipes for a panel, chosen to complement each other. */
#pragma once

#include "learn/panel.h"

typedef struct {
    const GPtrArray *seeds; /* Recipes to consider beside the winners. */
    const Sequence *common; /* If not NULL, it takes the place of the winners' PART_FUNCTIONS. */
    unsigned candidates;    /* Winners to consider. */
    unsigned runs;          /* Shared subsequences to consider. */
    unsigned count;         /* To choose. */
} Brief;

/* Fills an empty repertoire from the fold's training jurors. The fixed recipe comes first. */
void cover_fit(Panel *panel, Fold fold, const Brief *brief, Repertoire *repertoire);

/* Sums of losses. */
typedef struct {
    double stock, fixed;
    double suggested; /* Of the first that is suggested for each juror. */
    double all;       /* Of the best of the repertoire for each. */
} Shortfall;

/* Adds those of the jurors that the fold holds out; of all of them, if it holds out none. */
void cover_test(Panel *panel, Fold fold, const Repertoire *repertoire, Shortfall *shortfall);
