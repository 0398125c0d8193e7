/* A short string has no room for a step that does nothing, and a probe is wasted on a state that
 * has its score. So the scout keeps its strings free of idle steps, and proposes only what may be
 * new. It edits and crosses the best few, and favours the letters that have been doing well. */
#include "search/scout.h"

#include "search/chart.h"

static double K(const char *name, double value) {
    const char *t = getenv(name);
    return t ? atof(t) : value;
}

enum { ELITE = 24, MOST_DRAWS = 500 };

typedef struct {
    double tried;
    double helped;
} Record;

struct Scout {
    Chart *chart;
    unsigned opened;
    GArray *elite;   /* Trial, the best first, each score once. */
    Record *records; /* By letter. */
    /* The last proposal. */
    int letter;
    Score parent;
};

Scout *scout_new(const Space *space) {
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){chart_new(), 0, g_array_new(false, false, sizeof(Trial)),
                     g_new0(Record, space->letters->len), -1};
    return scout;
}

void scout_free(Scout *scout) {
    chart_free(scout->chart);
    g_array_unref(scout->elite);
    g_free(scout->records);
    g_free(scout);
}

static const Trial *choose_parent(const Scout *scout, const Search *search) {
    double onward = MIN(K("ON0", 0.2) + search->stalled / K("ONS", 150), K("ON1", 0.85));
    unsigned rank = 0;
    while (rank + 1 < scout->elite->len && g_rand_double(search->random) < onward)
        rank++;
    return &g_array_index(scout->elite, Trial, rank);
}

static double promise(const Record *record) {
    return (record->helped + K("PH", 0.5)) / (record->tried + K("PT", 3));
}

static Gene choose_letter(Scout *scout, const Search *search) {
    unsigned count = search->space->letters->len;
    double total = 0;
    for (unsigned i = 0; i < count; i++)
        total += promise(&scout->records[i]);
    double ticket = g_rand_double(search->random) * total;
    unsigned letter = 0;
    while (letter + 1 < count && (ticket -= promise(&scout->records[letter])) > 0)
        letter++;
    scout->letter = (int)letter;
    return space_letter(search->space, letter);
}

static void drop(const Search *search, Sequence *string) {
    if (string->length)
        sequence_remove(string, random_below(search->random, string->length), 1);
}

static void insert(Scout *scout, const Search *search, Sequence *string) {
    if (string->length == search->space->longest)
        drop(search, string);
    sequence_insert(string, random_below(search->random, string->length + 1),
                    choose_letter(scout, search));
}

static void replace(Scout *scout, const Search *search, Sequence *string) {
    string->genes[random_below(search->random, string->length)] = choose_letter(scout, search);
}

static void shift(const Search *search, Sequence *string) {
    unsigned from = random_below(search->random, string->length);
    Gene gene = string->genes[from];
    sequence_remove(string, from, 1);
    sequence_insert(string, random_below(search->random, string->length + 1), gene);
}

static void cross(const Scout *scout, const Search *search, Sequence *string) {
    const Sequence *other =
        &g_array_index(scout->elite, Trial, random_below(search->random, scout->elite->len))
             .sequence;
    string->length = random_below(search->random, string->length + 1);
    unsigned room = MIN(other->length, search->space->longest - string->length);
    unsigned from = other->length - random_below(search->random, room + 1);
    while (from < other->length)
        sequence_append(string, other->genes[from++]);
}

static void edit(Scout *scout, const Search *search, Sequence *string) {
    double ticket = string->length ? g_rand_double(search->random) : 0;
    if ((ticket -= K("INS", 0.4)) < 0)
        insert(scout, search, string);
    else if ((ticket -= K("REP", 0.25)) < 0)
        replace(scout, search, string);
    else if ((ticket -= K("SHI", 0.15)) < 0)
        shift(search, string);
    else if ((ticket -= K("DRO", 0.1)) < 0)
        drop(search, string);
    else
        cross(scout, search, string);
}

bool scout_propose(Scout *scout, Search *search, Sequence *candidate) {
    const Space *space = search->space;
    scout->letter = -1;
    if (scout->opened < space->openings->len) {
        *candidate = g_array_index(space->openings, Sequence, scout->opened++);
        return true;
    }
    for (unsigned draw = 0; draw < MOST_DRAWS; draw++) {
        const Trial *parent = choose_parent(scout, search);
        *candidate = parent->sequence;
        scout->parent = parent->score;
        scout->letter = -1;
        do
            edit(scout, search, candidate);
        while (g_rand_double(search->random) < K("AGAIN", 0.2));
        Sequence shorter = *candidate;
        if (chart_shorten(scout->chart, &shorter))
            continue;
        if (rules_allow(&space->rules, &shorter))
            *candidate = shorter;
        if (search_is_fresh(search, candidate))
            return true;
    }
    *candidate = space_draw_string(space, search->random, space->length);
    return true;
}

void scout_learn(Scout *scout, const Search *search, const Trial *trial, const Hash *trail) {
    chart_record(scout->chart, &trial->sequence, trail);
    if (scout->letter >= 0) {
        scout->records[scout->letter].tried++;
        scout->records[scout->letter].helped += trial->score < scout->parent;
    }
    Trial kept = *trial;
    chart_shorten(scout->chart, &kept.sequence);
    if (!rules_allow(&search->space->rules, &kept.sequence))
        kept = *trial;
    const Trial *elite = (const Trial *)scout->elite->data;
    unsigned rank = 0;
    while (rank < scout->elite->len && elite[rank].score < kept.score)
        rank++;
    if (rank < scout->elite->len && elite[rank].score == kept.score) {
        if (kept.sequence.length <= elite[rank].sequence.length)
            g_array_index(scout->elite, Trial, rank) = kept;
    } else if (rank < ELITE) {
        g_array_insert_val(scout->elite, rank, kept);
        g_array_set_size(scout->elite, MIN(scout->elite->len, ELITE));
    }
}
