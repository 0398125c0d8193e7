/* Whether a rewrite pays often shows only in the object, and differs from place to place. So our
 * passes take `part=N`, which limits them to every twelfth of their places, from the Nth. */
#pragma once

#include <stdint.h>

#define PART_PARAMETER {"part", "1 2 3 4 5 6 7 8 9 10 11 12"}

enum { PARTS = 12 };

typedef struct {
    uint8_t part; /* 0 for all places. */
    unsigned seen;
} Places;

/* Counts a place, and says whether to rewrite it. */
static inline bool places_take(Places *places) {
    unsigned part = places->seen++ % PARTS + 1;
    return !places->part || places->part == part;
}
