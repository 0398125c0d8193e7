/* Round-robin iteration in reverse postorder, or in postorder for a backward problem. */
#include "ir/dataflow.h"

#include <string.h>

Sets *sets_new(const Flow *flow, unsigned members, bool full) {
    unsigned words = (members + BITS_PER_WORD - 1) / BITS_PER_WORD;
    size_t size = sizeof(uint64_t) * words * flow->blocks->len;
    Sets *sets = g_malloc(sizeof *sets + size);
    sets->words = words;
    memset(sets->bits, full ? UINT8_MAX : 0, size);
    return sets;
}

uint64_t sets_meet(const Sets *sets, Links links, unsigned place, unsigned word, bool in_all) {
    uint64_t met = in_all && links_count(links, place) ? UINT64_MAX : 0;
    FOR_EACH_LINK (other, links, place)
        met = in_all ? met & SETS_WORD(sets, other, word) : met | SETS_WORD(sets, other, word);
    return met;
}

Sets *dataflow_solve(const Flow *flow, unsigned members, bool backward, bool from_full,
                     Equation equation, const void *data) {
    Sets *sets = sets_new(flow, members, from_full);
    unsigned count = flow->blocks->len;
    /* Words are independent, and most settle sooner than the slowest. */
    for (unsigned word = 0; word < sets->words; word++) {
        for (bool changed = true; changed;) {
            changed = false;
            for (unsigned i = 0; i < count; i++) {
                unsigned place = backward ? count - 1 - i : i;
                uint64_t bits = equation(sets, place, word, data);
                changed |= bits != SETS_WORD(sets, place, word);
                SETS_WORD(sets, place, word) = bits;
            }
        }
    }
    return sets;
}

typedef struct {
    Links sources;
    Problem problem;
} Propagation;

static uint64_t pass_on(const Sets *sets, unsigned place, unsigned word, const void *data) {
    const Propagation *propagation = data;
    const Problem *problem = &propagation->problem;
    return SETS_WORD(problem->made, place, word) |
           (sets_meet(sets, propagation->sources, place, word, problem->on_all_paths) &
            ~SETS_WORD(problem->killed, place, word));
}

Sets *dataflow_propagate(const Flow *flow, Problem problem) {
    Propagation propagation = {problem.backward ? flow->successors : flow->predecessors, problem};
    return dataflow_solve(flow, problem.made->words * BITS_PER_WORD, problem.backward,
                          problem.on_all_paths, pass_on, &propagation);
}
