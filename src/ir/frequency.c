/* Wu and Larus, "Static Branch Frequency and Program Profile Analysis": from the inside out, each
 * loop's chance of going round again scales its header. A cycle that is no loop goes round once. */
#include "ir/frequency.h"

#include "ir/choices.h"

static const double MOST_TURNS = 1e10;

typedef struct {
    const Flow *flow;
    double *frequencies;
    double *turns; /* By place: for the header of a loop that is done, its turns for each entry. */
} Spread;

static double flow_along(const Spread *spread, unsigned from, unsigned to) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(flow_block(spread->flow, from));
    return spread->frequencies[from] * jump_chance(exit, flow_block(spread->flow, to));
}

static void settle(const Spread *spread, unsigned place, bool is_first) {
    double entering = is_first;
    FOR_EACH_LINK (from, spread->flow->predecessors, place)
        entering += !is_first && from < place ? flow_along(spread, from, place) : 0;
    spread->frequencies[place] = entering * MAX(spread->turns[place], 1);
}

double *frequencies_find(const Flow *flow, const Loops *loops, double entries) {
    g_autofree double *turns = g_new0(double, flow->blocks->len);
    Spread spread = {flow, g_new0(double, flow->blocks->len), turns};
    for (unsigned i = 0; i < loops->all->len; i++) {
        const GArray *places = g_array_index(loops->all, NaturalLoop, i).places;
        unsigned header = g_array_index(places, unsigned, 0);
        for (unsigned at = 0; at < places->len; at++)
            settle(&spread, g_array_index(places, unsigned, at), at == 0);
        double again = 0;
        FOR_EACH_LINK (from, flow->predecessors, header)
            again += place_dominates(flow, header, from) ? flow_along(&spread, from, header) : 0;
        turns[header] = 1 / MAX(1 - again, 1 / MOST_TURNS);
    }
    for (unsigned place = 0; place < flow->blocks->len; place++)
        settle(&spread, place, place == 0);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        spread.frequencies[place] *= entries;
    return spread.frequencies;
}

double frequencies_heat(const Flow *flow, const double *frequencies) {
    double heat = 0;
    for (unsigned place = 0; place < flow->blocks->len; place++)
        heat += frequencies[place] * block_length(flow_block(flow, place));
    return heat;
}
