/* Morel and Renvoise, "Global Optimization by Suppression of Partial Redundancies". One system of
 * equations, in both directions, says where a computation may be placed. It splits no edge. */
#include "passes/classic/motion.h"
#include "passes/step.h"

typedef struct {
    const Facts *facts;
    const Sets *partial; /* Available at the end of the block, on some path. */
} System;

static uint64_t possible_at_end(const Flow *flow, const Sets *possible, unsigned place,
                                unsigned word) {
    return sets_meet(possible, flow->successors, place, word, true);
}

static uint64_t possible_at_start(const Sets *possible, unsigned place, unsigned word,
                                  const void *data) {
    const System *system = data;
    const Facts *facts = system->facts;
    const Flow *flow = facts->flow;
    uint64_t exposed = SETS_WORD(facts->exposed, place, word);
    uint64_t clear = ~SETS_WORD(facts->opaque, place, word);
    uint64_t bits =
        SETS_WORD(facts->anticipated, place, word) &
        (sets_meet(system->partial, flow->predecessors, place, word, false) | (~exposed & clear)) &
        (exposed | (clear & possible_at_end(flow, possible, place, word)));
    FOR_EACH_LINK (from, flow->predecessors, place)
        bits &=
            possible_at_end(flow, possible, from, word) | SETS_WORD(facts->available, from, word);
    return place == 0 ? 0 : bits;
}

static void place_computations(const Facts *facts, GArray *insertions) {
    const Flow *flow = facts->flow;
    g_autoptr(Sets) partial =
        dataflow_propagate(flow, (Problem){false, false, facts->left, facts->killed});
    g_autoptr(Sets) possible = dataflow_solve(flow, facts->count, true, true, possible_at_start,
                                              &(System){facts, partial});
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        for (unsigned word = 0; word < possible->words; word++) {
            uint64_t bits =
                possible_at_end(flow, possible, place, word) &
                ~SETS_WORD(facts->available, place, word) &
                (~SETS_WORD(possible, place, word) | SETS_WORD(facts->opaque, place, word));
            if (bits)
                g_array_append_vals(insertions, &(Insertion){place, ALL_EDGES, word, bits}, 1);
        }
    }
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    motion_run(function, place_computations);
}

const Step step_partial_redundancy = {"partial-redundancy",
                                      "Morel and Renvoise's partial redundancy elimination",
                                      .run_function = run, .letter = 'l'};
