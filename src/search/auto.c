/* The default search: a random-descent hill climber (Cooper et al., "Searching for Compilation
 * Sequences") over sequences of varying length. It tries the space's favourites first, and then
 * lets an adviser choose among several edits. It walks across equal scores as long as the sequence
 * does not grow. Among short strings, a scout does better. */
#include "search/scout.h"

/* Edits that an adviser chooses each candidate from. */
enum { DRAWS = 16 };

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

static bool has_favourites(const Search *search) {
    return ((const Climber *)search->state)->favourites_tried < search->space->favourites->len;
}

static bool edit(Search *search, Sequence *sequence) {
    Climber *climber = search->state;
    if (has_favourites(search)) {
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

static void draw(Search *search, Sequence *candidate) {
    do
        *candidate = ((const Climber *)search->state)->current;
    while (!edit(search, candidate));
}

/* The highest rating plus Gumbel's noise is a choice in proportion to the ratings' exponentials. */
static void take_advice(Search *search, Sequence *candidate) {
    const Adviser *adviser = search->adviser;
    double highest = -INFINITY;
    Sequence drawn = *candidate;
    for (unsigned i = 0; i < DRAWS; i++, draw(search, &drawn)) {
        double rating = adviser->rate(adviser, &((const Climber *)search->state)->current, &drawn) -
                        log(-log(g_rand_double(search->random)));
        if (rating > highest && search_is_fresh(search, &drawn)) {
            highest = rating;
            *candidate = drawn;
            if (!adviser->ranks || has_favourites(search))
                return;
        }
    }
}

static bool propose(Search *search, Sequence *candidate) {
    Scout *scout = ((const Climber *)search->state)->scout;
    if (scout) {
        *candidate = scout_propose(scout, search);
        return true;
    }
    draw(search, candidate);
    if (search->adviser)
        take_advice(search, candidate);
    return true;
}

static void learn(Search *search, const Trial *trial, const Hash *trail) {
    Climber *climber = search->state;
    if (search->space->is_of_strings && !climber->scout)
        climber->scout = scout_new(search);
    if (climber->scout)
        scout_learn(climber->scout, trial, trail);
    if (search->adviser)
        search->adviser->note(search->adviser, &(Trial){climber->current, search->best_score},
                              trial);
    bool is_start = sequence_equal(&trial->sequence, &search->best);
    if (is_start || trial->score < search->best_score ||
        (trial->score == search->best_score && trial->sequence.length <= climber->current.length))
        climber->current = trial->sequence;
}

static void clear(void *state) {
    g_clear_pointer(&((Climber *)state)->scout, scout_free);
}

const Method method_auto = {"auto",
                            "Hill climbing from good starts, likely edits first",
                            sizeof(Climber),
                            propose,
                            learn,
                            .clear = clear,
                            .settings = {{SETTING_STARTS, 1, 0, 1},
                                         {SETTING_WEIGHTS, 1, 0, 1},
                                         {SETTING_PRUNING, 1, 0, 1},
                                         {SETTING_SURROGATE, 0, 0, 1}}};
