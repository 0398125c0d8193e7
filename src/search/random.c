/* Random probing: independent draws. It is the yardstick that other searches must beat. */
#include "search/search.h"

static bool propose(Search *search, Sequence *candidate) {
    *candidate = space_draw_string(search->space, search->random, search_length(search));
    return true;
}

const Method method_random = {"random", "Independent random sequences", 0, propose};
