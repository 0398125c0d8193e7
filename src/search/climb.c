/* The hill climbers of Cooper et al., "Searching for Compilation Sequences", whose neighbours
 * differ in one position; and that of their proposal, which takes longer steps when it is stuck. */
#include "search/search.h"

/* Patience is the percentage of the neighbours to try before giving up; with `steepest`, they are
 * all tried before any is taken. `step` is the most positions to change at once. */
enum { PATIENCE, RESTARTS, STEP, STEEPEST };

typedef struct {
    Trial current;
    unsigned descents; /* Begun. */
    bool has_start;    /* `current` has its score. */
    unsigned step;
    GArray *moves; /* unsigned: a position times the letters, plus a letter. */
    unsigned tried;
} Climber;

static void stand_at(Search *search, const Trial *trial, unsigned step) {
    Climber *climber = search->state;
    *climber = (Climber){*trial, climber->descents, true, step, climber->moves};
    unsigned letters = search->space->letters->len;
    g_array_set_size(climber->moves, 0);
    for (unsigned move = 0; move < trial->sequence.length * letters; move++)
        if (space_letter(search->space, move % letters).kind !=
            climber->current.sequence.genes[move / letters].kind)
            g_array_append_val(climber->moves, move);
}

/* False when its patience is spent. Neighbours that break a rule do not count. */
static bool queue_neighbour(Search *search) {
    Climber *climber = search->state;
    const Space *space = search->space;
    unsigned *moves = (unsigned *)climber->moves->data;
    unsigned letters = space->letters->len;
    unsigned patience = (unsigned)ceil(search_setting(search, PATIENCE) *
                                       climber->current.sequence.length * (letters - 1) / 100);
    while (climber->tried < patience && climber->moves->len) {
        unsigned pick = random_below(search->random, climber->moves->len);
        Sequence neighbour = climber->current.sequence;
        neighbour.genes[moves[pick] / letters] = space_letter(space, moves[pick] % letters);
        g_array_remove_index_fast(climber->moves, pick);
        for (unsigned i = 1; i < climber->step; i++)
            space_mutate(space, search->random, &neighbour,
                         random_below(search->random, neighbour.length));
        if (rules_allow(&space->rules, &neighbour)) {
            search_queue(search, &neighbour);
            climber->tried++;
            return true;
        }
    }
    return false;
}

static void restart(Search *search) {
    Climber *climber = search->state;
    if (climber->descents == (unsigned)search_setting(search, RESTARTS))
        return;
    Sequence start = climber->descents == 0 && search->start.sequence.length
                         ? search->start.sequence
                         : space_draw_string(search->space, search->random, search_length(search));
    climber->descents++;
    climber->has_start = false;
    search_queue(search, &start);
}

static void plan(Search *search, const Trial *last, unsigned count) {
    Climber *climber = search->state;
    if (count == 0) {
        climber->moves = g_array_new(false, false, sizeof(unsigned));
        restart(search);
        return;
    }
    const Trial *best = last;
    for (unsigned i = 1; i < count; i++)
        best = last[i].score < best->score ? &last[i] : best;
    if (!climber->has_start || best->score < climber->current.score)
        stand_at(search, best, 1);
    while (!queue_neighbour(search)) {
        if (climber->step == (unsigned)search_setting(search, STEP)) {
            restart(search);
            return;
        }
        stand_at(search, &climber->current, climber->step + 1);
    }
    while (search_setting(search, STEEPEST) > 0 && queue_neighbour(search))
        continue;
}

static void clear(void *state) {
    g_clear_pointer(&((Climber *)state)->moves, g_array_unref);
}

#define CLIMBER(name, summary, patience, restarts, step, steepest)                                 \
    {                                                                                              \
        name, summary, sizeof(Climber), .plan = plan, .clear = clear, .settings = {                \
            {"patience", patience, 0, 100, true},                                                  \
            {"restarts", restarts, 1, 1e6},                                                        \
            {"step", step, 1, SEQUENCE_CAPACITY},                                                  \
            {"steepest", steepest, 0, 1}                                                           \
        }                                                                                          \
    }

const Method method_hc_steepest = CLIMBER("hc-steepest", "Steepest descent", 100, 10, 1, 1);
const Method method_hc_random = CLIMBER("hc-random", "Random descent", 100, 10, 1, 0);
const Method method_hc_10 = CLIMBER("hc-10", "Impatient random descent, 10 times", 10, 10, 1, 0);
const Method method_hc_50 = CLIMBER("hc-50", "Impatient random descent, 50 times", 10, 50, 1, 0);
const Method method_hc_adaptive =
    CLIMBER("hc-adaptive", "Impatient descent that takes longer steps when stuck", 10, 10, 3, 0);
