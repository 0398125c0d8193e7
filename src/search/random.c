/* Random probing: independent draws. It is the yardstick that other searches must beat. */
#include "search/search.h"

static bool propose(Search *search, Sequence *candidate) {
    *candidate = (Sequence){0};
    for (unsigned left = 1 + random_below(search->random, search->space->longest); left > 0; left--)
        space_add_gene(search->space, search->random, candidate);
    return true;
}

const Method method_random = {"random", "Independent random sequences", 0, propose, NULL};
