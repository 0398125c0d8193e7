/* Knoop, Rüthing and Steffen, "Lazy Code Motion", in Drechsler and Stadel's form on edges: from the
 * earliest safe places, each computation is delayed for as long as that costs nothing. */
#include "passes/classic/motion.h"
#include "passes/step.h"

static uint64_t later_on_edge(const Facts *facts, const Sets *later, unsigned from, unsigned to,
                              unsigned word) {
    uint64_t could_be_earlier =
        sets_meet(facts->anticipated, facts->flow->successors, from, word, true) &
        ~SETS_WORD(facts->opaque, from, word);
    uint64_t earliest = SETS_WORD(facts->anticipated, to, word) &
                        ~SETS_WORD(facts->available, from, word) & ~could_be_earlier;
    return earliest | (SETS_WORD(later, from, word) & ~SETS_WORD(facts->exposed, from, word));
}

static uint64_t later_at_start(const Sets *later, unsigned place, unsigned word, const void *data) {
    const Facts *facts = data;
    uint64_t bits = SETS_WORD(facts->anticipated, place, word);
    FOR_EACH_LINK (from, facts->flow->predecessors, place)
        bits &= later_on_edge(facts, later, from, place, word);
    return bits;
}

static void place_computations(const Facts *facts, GArray *insertions) {
    const Flow *flow = facts->flow;
    g_autoptr(Sets) later = dataflow_solve(flow, facts->count, false, true, later_at_start, facts);
    for (unsigned from = 0; from < flow->blocks->len; from++) {
        FOR_EACH_LINK (to, flow->successors, from) {
            for (unsigned word = 0; word < later->words; word++) {
                uint64_t bits =
                    later_on_edge(facts, later, from, to, word) & ~SETS_WORD(later, to, word);
                if (bits)
                    g_array_append_vals(insertions, &(Insertion){from, to, word, bits}, 1);
            }
        }
    }
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    motion_run(function, place_computations);
}

const Step step_lazy_motion = {"lazy-motion", "Lazy code motion", .run_function = run,
                               .letter = 'z'};
