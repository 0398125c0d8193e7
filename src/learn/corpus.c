/* Replays each stored search, to describe its trials as the search itself would have seen them. */
#include "learn/corpus.h"

#include "recipe/climb.h"
#include "recipe/strings.h"

/* For each project and part. Further searches are passed over. */
enum { MOST_ROWS = 200000 };

typedef struct {
    GPtrArray *corpora;
    Store *store;
    const char *lock;
    const char *folder;
    unsigned number; /* Of the store, from 1. */
} Reading;

static void corpus_free(void *data) {
    Corpus *corpus = data;
    for (Part part = 0; part < PART_COUNT; part++)
        g_array_unref(corpus->rows[part]);
    g_ptr_array_unref(corpus->units);
    g_free(corpus);
}

/* Its last project is then the store being read. */
static Corpus *enter(const Reading *reading, Field field) {
    Corpus *corpus = NULL;
    for (unsigned i = 0; i < reading->corpora->len; i++)
        if (field_equal(((Corpus *)reading->corpora->pdata[i])->field, field))
            corpus = reading->corpora->pdata[i];
    if (!corpus) {
        g_ptr_array_add(reading->corpora, corpus = g_new(Corpus, 1));
        *corpus =
            (Corpus){field, .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free)};
        for (Part part = 0; part < PART_COUNT; part++)
            corpus->rows[part] = g_array_new(false, false, sizeof(Row));
    }
    corpus->projects += corpus->last_store != reading->number;
    corpus->last_store = reading->number;
    return corpus;
}

typedef struct {
    Situation situation;
    GArray *rows;
    Row row;
    double seconds;
} Replay;

/* Gains differ a thousandfold, and the few largest would otherwise decide everything. */
static void add_row(const Trial *leader, const Trial *trial, double seconds, void *data) {
    Replay *replay = data;
    replay->row.edit = situation_note(&replay->situation, leader, trial);
    replay->row.gain = (float)sqrt(MAX(leader->score - trial->score, 0));
    replay->row.cost = (float)seconds;
    replay->row.is_idle = leader->score == trial->score;
    replay->seconds += seconds;
    g_array_append_val(replay->rows, replay->row);
}

static bool read_climb(const StoredClimb *climb, void *data, GError **error) {
    bool is_classic = g_str_equal(climb->scope, SCOPE_STRING);
    Part part = is_classic ? PART_FINISH : 0;
    while (!is_classic && part < PART_COUNT && !g_str_equal(PART_NAMES[part], climb->scope))
        part++;
    if (part == PART_COUNT)
        return true;
    Corpus *corpus = enter(data, field_of(climb->objective, climb->family, is_classic));
    GArray *rows = corpus->rows[part];
    unsigned first = rows->len, project = corpus->projects - 1;
    if (first >= MOST_ROWS && g_array_index(rows, Row, first - MOST_ROWS).project == project)
        return true;
    Properties properties = properties_parse(climb->properties);
    Replay replay = {situation_new(part, &properties),
                     rows,
                     {.project = project, .climb = corpus->climbs[part]++}};
    if (!climb_read(part, climb->trials, add_row, &replay, error))
        return false;
    double mean = replay.seconds / MAX(rows->len - first, 1);
    for (unsigned i = first; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        row->cost = mean > 0 ? (float)(row->cost / mean) : 1;
    }
    return true;
}

static bool read_winner(const Winner *winner, void *data, GError **error) {
    const Reading *reading = data;
    g_autoptr(Unit) unit = *winner->recipe
                               ? unit_restore(reading->store, winner->slot, winner->code,
                                              reading->lock, reading->folder)
                               : NULL;
    if (!unit)
        return true;
    if (!(unit->best = recipe_parse(winner->recipe, "a recipe", 1, error)))
        return false;
    Corpus *corpus =
        enter(reading, field_of(winner->objective, family_name(unit->job->target.family),
                                recipe_is_string(unit->best)));
    unit->number = corpus->projects - 1;
    g_ptr_array_add(corpus->units, g_steal_pointer(&unit));
    return true;
}

GPtrArray *corpora_read(const Words *locks, const char *folder, GError **error) {
    g_autoptr(GPtrArray) corpora = g_ptr_array_new_with_free_func(corpus_free);
    for (unsigned i = 0; i < locks->len; i++) {
        g_autoptr(Store) store = store_share(locks->pdata[i], error);
        Reading reading = {corpora, store, locks->pdata[i], folder, i + 1};
        if (!store || !store_visit_climbs(store, read_climb, &reading, error) ||
            !store_visit_winners(store, read_winner, &reading, error))
            return NULL;
    }
    return g_steal_pointer(&corpora);
}
