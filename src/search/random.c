/* Random probing: independent draws. It is the yardstick that other searches must beat. */
#include "search/search.h"

static bool propose(Search *search, Sequence *candidate) {
    unsigned length = 1 + random_below(search->random, search->space->longest);
    *candidate = space_draw_sequence(search->space, search->random, length);
    return true;
}

const Method method_random = {"random", "Independent random sequences", 0, propose, NULL};
