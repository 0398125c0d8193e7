/* A short string has no room for a step that does nothing, and a probe is wasted on a state that
 * has its score. So the scout keeps its strings free of idle steps, and proposes only what may be
 * new. It edits and crosses its best strings. It adds the letters that have helped, and makes room
 * by removing those that were least missed. */
#include "search/scout.h"

#include "search/chart.h"

/* Strings kept; draws before it settles for a random string; genes that compete to be removed. */
enum { ELITE = 40, MOST_DRAWS = 500, VICTIMS = 3 };

/* The chance of passing over each parent for the next best. It rises with each probe that does not
 * gain, so a search that is stuck spreads out. */
static const double LEAST_SPREAD = 0.2;
static const double SPREAD_PER_PROBE = 0.01;
static const double MOST_SPREAD = 0.96;

static const double ANOTHER_EDIT = 0.2;

/* Before it is tried, a letter counts as having helped so often in so many tries. */
static const double PRIOR_HELPS = 0.5;
static const double PRIOR_TRIES = 3;

typedef struct {
    double added;
    double helped;
    double removed;
    double harm; /* Summed over its removals. */
} Record;

/* The last proposal. Its records may be NULL. */
typedef struct {
    Record *added;
    Record *removed;
    Score parent;
} Move;

struct Scout {
    const Space *space;
    GRand *random;
    Chart *chart;
    unsigned opened;
    GArray *elite;   /* Trial, the best first, each score once. */
    Record *records; /* By letter. */
    Move move;
};

Scout *scout_new(const Search *search) {
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){search->space,
                     search->random,
                     chart_new(),
                     0,
                     g_array_new(false, false, sizeof(Trial)),
                     g_new0(Record, search->space->letters->len)};
    return scout;
}

void scout_free(Scout *scout) {
    chart_free(scout->chart);
    g_array_unref(scout->elite);
    g_free(scout->records);
    g_free(scout);
}

static double promise_of(const Record *record) {
    return (record->helped + PRIOR_HELPS) / (record->added + PRIOR_TRIES);
}

static Gene choose_letter(Scout *scout) {
    unsigned count = scout->space->letters->len;
    double total = 0;
    for (unsigned letter = 0; letter < count; letter++)
        total += promise_of(&scout->records[letter]);
    double ticket = g_rand_double(scout->random) * total;
    unsigned letter = 0;
    while (letter + 1 < count && (ticket -= promise_of(&scout->records[letter])) > 0)
        letter++;
    scout->move.added = &scout->records[letter];
    return space_letter(scout->space, letter);
}

static Record *record_of(const Scout *scout, Gene gene) {
    unsigned letter = scout->space->letters->len - 1;
    while (letter > 0 && space_letter(scout->space, letter).kind != gene.kind)
        letter--;
    return &scout->records[letter];
}

static unsigned choose_victim(Scout *scout, const Sequence *string) {
    unsigned victim = 0;
    double least = INFINITY;
    for (unsigned i = 0; i < VICTIMS; i++) {
        unsigned at = random_below(scout->random, string->length);
        Record *record = record_of(scout, string->genes[at]);
        if (record->harm / (record->removed + 1) < least) {
            least = record->harm / (record->removed + 1);
            scout->move.removed = record;
            victim = at;
        }
    }
    return victim;
}

static void drop(Scout *scout, Sequence *string) {
    sequence_remove(string, choose_victim(scout, string), 1);
}

static void insert(Scout *scout, Sequence *string) {
    if (string->length == scout->space->longest)
        drop(scout, string);
    unsigned at = random_below(scout->random, string->length + 1);
    sequence_insert(string, at, choose_letter(scout));
}

static void replace(Scout *scout, Sequence *string) {
    unsigned at = choose_victim(scout, string);
    string->genes[at] = choose_letter(scout);
}

static void shift(Scout *scout, Sequence *string) {
    space_shift_gene(scout->random, string);
}

static void cross(Scout *scout, Sequence *string) {
    unsigned rank = random_below(scout->random, scout->elite->len);
    const Sequence *other = &g_array_index(scout->elite, Trial, rank).sequence;
    string->length = random_below(scout->random, string->length + 1);
    unsigned room = MIN(other->length, scout->space->longest - string->length);
    for (unsigned at = other->length - random_below(scout->random, room + 1); at < other->length;
         at++)
        sequence_append(string, other->genes[at]);
}

/* Each edit with its share of the draws, in percent. */
static const struct {
    void (*apply)(Scout *scout, Sequence *string);
    unsigned share;
} EDITS[] = {{insert, 45}, {shift, 20}, {replace, 15}, {cross, 15}, {drop, 5}};

static void edit(Scout *scout, Sequence *string) {
    unsigned ticket = string->length ? random_below(scout->random, 100) : 0;
    size_t which = 0;
    while (ticket >= EDITS[which].share)
        ticket -= EDITS[which++].share;
    EDITS[which].apply(scout, string);
}

static Sequence breed(Scout *scout, unsigned stalled) {
    double spread = MIN(LEAST_SPREAD + SPREAD_PER_PROBE * stalled, MOST_SPREAD);
    unsigned rank = 0;
    while (rank + 1 < scout->elite->len && g_rand_double(scout->random) < spread)
        rank++;
    Trial child = g_array_index(scout->elite, Trial, rank);
    scout->move = (Move){.parent = child.score};
    do
        edit(scout, &child.sequence);
    while (g_rand_double(scout->random) < ANOTHER_EDIT);
    return child.sequence;
}

/* Returns what chart_shorten does. A step that does nothing may still be owed to a rule. */
static bool shorten(const Scout *scout, Sequence *string) {
    Sequence shorter = *string;
    bool is_known = chart_shorten(scout->chart, &shorter);
    if (rules_allow(&scout->space->rules, &shorter))
        *string = shorter;
    return is_known;
}

Sequence scout_propose(Scout *scout, const Search *search) {
    const Space *space = scout->space;
    if (scout->opened < space->openings->len)
        return g_array_index(space->openings, Sequence, scout->opened++);
    for (unsigned draw = 0; draw < MOST_DRAWS; draw++) {
        Sequence candidate = breed(scout, search->stalled);
        if (!shorten(scout, &candidate) && search_is_fresh(search, &candidate))
            return candidate;
    }
    scout->move = (Move){};
    return space_draw_string(space, scout->random, space->length);
}

static void admit(const Scout *scout, const Trial *trial) {
    Trial *elite = (Trial *)scout->elite->data;
    unsigned rank = 0;
    while (rank < scout->elite->len && elite[rank].score < trial->score)
        rank++;
    if (rank == scout->elite->len || elite[rank].score > trial->score)
        g_array_insert_vals(scout->elite, rank, trial, 1);
    else if (trial->sequence.length <= elite[rank].sequence.length)
        elite[rank] = *trial;
    g_array_set_size(scout->elite, MIN(scout->elite->len, ELITE));
}

void scout_learn(Scout *scout, const Trial *trial, const Hash *trail) {
    chart_record(scout->chart, &trial->sequence, trail);
    const Move *move = &scout->move;
    if (move->added) {
        move->added->added++;
        move->added->helped += trial->score < move->parent;
    }
    /* The root keeps one ruinous removal from outweighing many small ones. */
    if (move->removed && isfinite(trial->score / move->parent)) {
        move->removed->removed++;
        move->removed->harm += sqrt(MAX(trial->score / move->parent - 1, 0));
    }
    Trial kept = *trial;
    shorten(scout, &kept.sequence);
    admit(scout, &kept);
}
