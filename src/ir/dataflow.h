/* Iterative data-flow analysis over bit vectors. */
#pragma once

#include "ir/flow.h"

#include <stdint.h>

enum { BITS_PER_WORD = 64 };

/* A set for each place of a flow. */
typedef struct {
    unsigned words; /* In each set. */
    uint64_t bits[];
} Sets;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sets, g_free)

Sets *sets_new(const Flow *flow, unsigned members, bool full);

#define SETS_WORD(sets, place, word) ((sets)->bits[(size_t)(place) * (sets)->words + (word)])

static inline void sets_add(Sets *sets, unsigned place, unsigned member) {
    SETS_WORD(sets, place, member / BITS_PER_WORD) |= 1ULL << member % BITS_PER_WORD;
}

/* One word of what all, or any, of the linked places' sets hold. Empty if there is no link. */
uint64_t sets_meet(const Sets *sets, Links links, unsigned place, unsigned word, bool in_all);

/* Gives one word of one place's set, from the sets as they stand. It must be monotonic. */
typedef uint64_t (*Equation)(const Sets *sets, unsigned place, unsigned word, const void *data);

/* Iterates from full or from empty sets until the equation holds everywhere. */
Sets *dataflow_solve(const Flow *flow, unsigned members, bool backward, bool from_full,
                     Equation equation, const void *data);

typedef struct {
    bool backward;
    bool on_all_paths;
    const Sets *made;
    const Sets *killed;
} Problem;

/* The usual kind: what each block passes on is what it makes, and what it gets and does not kill.
 */
Sets *dataflow_propagate(const Flow *flow, Problem problem);
