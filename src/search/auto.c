/* The default search: a random-descent hill climber (Cooper et al., "Searching for Compilation
 * Sequences") over sequences of varying length, which also walks across equal scores. */
#include "search/search.h"

typedef struct {
    Sequence current;
    Score score;
} Climber;

static bool insert(Search *search, Sequence *sequence) {
    if (sequence->length >= search->space->longest)
        return false;
    unsigned at = random_below(search->random, sequence->length + 1);
    sequence_insert(sequence, at,
                    space_draw_gene(search->space, search->random, at, sequence->length));
    return true;
}

static bool drop(Search *search, Sequence *sequence) {
    sequence_remove(sequence, random_below(search->random, sequence->length), 1);
    return true;
}

static bool replace(Search *search, Sequence *sequence) {
    unsigned at = random_below(search->random, sequence->length);
    sequence->genes[at] = space_draw_gene(search->space, search->random, at, sequence->length);
    return true;
}

static bool vary(Search *search, Sequence *sequence) {
    return space_vary_gene(search->space, search->random,
                           &sequence->genes[random_below(search->random, sequence->length)]);
}

static bool shift(Search *search, Sequence *sequence) {
    unsigned from = random_below(search->random, sequence->length);
    Gene gene = sequence->genes[from];
    sequence_remove(sequence, from, 1);
    sequence_insert(sequence, random_below(search->random, sequence->length + 1), gene);
    return true;
}

/* Each edit with its share of the draws, in percent. */
static const struct {
    bool (*apply)(Search *search, Sequence *sequence);
    unsigned share;
} EDITS[] = {{insert, 40}, {drop, 20}, {vary, 20}, {replace, 10}, {shift, 10}};

static bool edit(Search *search, Sequence *sequence) {
    unsigned ticket = sequence->length ? random_below(search->random, 100) : 0;
    size_t which = 0;
    while (ticket >= EDITS[which].share)
        ticket -= EDITS[which++].share;
    return EDITS[which].apply(search, sequence);
}

static bool propose(Search *search, Sequence *candidate) {
    const Climber *climber = search->state;
    *candidate = climber->current;
    while (!edit(search, candidate))
        continue;
    return true;
}

static void learn(Search *search, const Sequence *candidate, Score score) {
    Climber *climber = search->state;
    if (score <= search->best_score)
        *climber = (Climber){*candidate, score};
}

const Method method_auto = {"auto", "Hill climbing from good starts, across equal scores",
                            sizeof(Climber), propose, learn};
