/* The default search: a random-descent hill climber (Cooper et al., "Searching for Compilation
 * Sequences") over sequences of varying length. It tries the space's favourite edits first, and it
 * walks across equal scores as long as the sequence does not grow. */
#include "search/search.h"

typedef struct {
    Sequence current;
    unsigned favourites_tried;
} Climber;

static bool insert(Search *search, Sequence *sequence) {
    return space_add_gene(search->space, search->random, sequence);
}

static bool drop(Search *search, Sequence *sequence) {
    sequence_remove(sequence, random_below(search->random, sequence->length), 1);
    return true;
}

static bool replace(Search *search, Sequence *sequence) {
    unsigned at = random_below(search->random, sequence->length);
    Zone zone = at < space_find_pivot(search->space, sequence) ? ZONE_EARLY : ZONE_AFTER;
    sequence->genes[at] = space_draw_gene(search->space, search->random, zone);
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
} EDITS[] = {{insert, 58}, {drop, 17}, {vary, 15}, {replace, 6}, {shift, 4}};

static bool edit(Search *search, Sequence *sequence) {
    Climber *climber = search->state;
    if (climber->favourites_tried < search->space->favourites->len) {
        const Favourite *next =
            &g_array_index(search->space->favourites, Favourite, climber->favourites_tried++);
        return space_place_gene(search->space, search->random, sequence, next->zone, next->gene);
    }
    unsigned ticket = sequence->length ? random_below(search->random, 100) : 0;
    size_t which = 0;
    while (ticket >= EDITS[which].share)
        ticket -= EDITS[which++].share;
    return EDITS[which].apply(search, sequence);
}

static bool propose(Search *search, Sequence *candidate) {
    do
        *candidate = ((const Climber *)search->state)->current;
    while (!edit(search, candidate));
    return true;
}

static void learn(Search *search, const Trial *trial, const Hash *trail) {
(void)trail; const Sequence *candidate = &trial->sequence; Score score = trial->score;
    Climber *climber = search->state;
    bool is_start = sequence_equal(candidate, &search->best);
    if (is_start || score < search->best_score ||
        (score == search->best_score && candidate->length <= climber->current.length))
        climber->current = *candidate;
}

const Method method_auto = {"auto", "Hill climbing from good starts, likely edits first",
                            sizeof(Climber), propose, learn};
