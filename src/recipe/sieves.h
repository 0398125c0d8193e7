/* Ways to take things out of a recipe, for finding those that a fault needs. Each goes through its
 * items in a fixed order, and asks the sieve whether to keep each. */
#pragma once

#include "recipe/recipe.h"

typedef struct {
    const bool *kept;       /* NULL keeps everything, which counts the items. */
    const Words *functions; /* The unit's. */
    unsigned count;
} Sieve;

typedef void (*Sifter)(Recipe *recipe, Sieve *sieve);

bool sieve_keeps(Sieve *sieve);

/* A function that is not kept is spared. */
void sift_functions(Recipe *recipe, Sieve *sieve);

/* Steps, knobs, inlining decisions, hints, variants of nests, and the profile. */
void sift_decisions(Recipe *recipe, Sieve *sieve);

void sift_parameters(Recipe *recipe, Sieve *sieve);

/* Takes out of `recipe` the step or knob of `culprit` that acts last, in the functions that the
 * culprit does not spare. False if it has none. */
bool recipe_drop_culprit(Recipe *recipe, const Recipe *culprit, const Words *functions);
