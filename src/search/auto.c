/* The default search: a random-descent hill climber (Cooper et al., "Searching for Compilation
 * Sequences") over sequences of varying length. It tries the space's favourite edits first, and it
 * walks across equal scores as long as the sequence does not grow. Among short strings, a scout
 * does better. */
#include "search/scout.h"

typedef struct {
    Sequence current;
    unsigned favourites_tried;
    Scout *scout; /* May be NULL. */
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
    space_shift_gene(search->random, sequence);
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
    Scout *scout = ((const Climber *)search->state)->scout;
    if (scout) {
        *candidate = scout_propose(scout, search);
        return true;
    }
    do
        *candidate = ((const Climber *)search->state)->current;
    while (!edit(search, candidate));
    return true;
}

static void learn(Search *search, const Trial *trial, const Hash *trail) {
    Climber *climber = search->state;
    if (search->space->is_of_strings && !climber->scout)
        climber->scout = scout_new(search);
    if (climber->scout)
        scout_learn(climber->scout, trial, trail);
    bool is_start = sequence_equal(&trial->sequence, &search->best);
    if (is_start || trial->score < search->best_score ||
        (trial->score == search->best_score && trial->sequence.length <= climber->current.length))
        climber->current = trial->sequence;
}

static void clear(void *state) {
    g_clear_pointer(&((Climber *)state)->scout, scout_free);
}

const Method method_auto = {"auto",          "Hill climbing from good starts, likely edits first",
                            sizeof(Climber), propose,
                            learn,           .clear = clear};
