/* Greedy construction, from Cooper et al., "Searching for Compilation Sequences": a string grows by
 * the letter, at either end, that improves it most. The variants differ in how they treat ties. */
#include "search/search.h"

typedef enum {
    TIES_ALL,    /* Each string goes on to its own best extensions. */
    TIES_LEVEL,  /* Only the best of all the strings of one length go on. */
    TIES_RANDOM, /* One goes on. */
} Ties;

enum { RESTARTS };

typedef struct {
    GArray *open;    /* Trial: strings to extend. The last round extended the last of them. */
    GArray *longer;  /* Trial: for TIES_LEVEL, the best extensions so far. */
    GHashTable *met; /* Strings that have been open in this construction. */
    unsigned begun;
} Builder;

static void queue_extensions(Search *search, const Sequence *string) {
    for (unsigned end = 0; end < (string->length ? 2 : 1); end++) {
        for (unsigned letter = 0; letter < search->space->letters->len; letter++) {
            Sequence longer = *string;
            sequence_insert(&longer, end ? 0 : longer.length, space_letter(search->space, letter));
            search_queue(search, &longer);
        }
    }
}

/* Adds to `best` the trials that beat `bar` and are as good as any there. */
static void keep_best(GArray *best, const Trial *trials, unsigned count, Score bar) {
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        Score lowest = best->len ? g_array_index(best, Trial, 0).score : bar;
        if (trial->score < lowest)
            g_array_set_size(best, 0);
        if (trial->score < bar && trial->score <= lowest)
            g_array_append_vals(best, trial, 1);
    }
}

static void take_round(Search *search, Ties ties, const Trial *last, unsigned count) {
    Builder *builder = search->state;
    Trial parent = g_array_index(builder->open, Trial, builder->open->len - 1);
    g_array_set_size(builder->open, builder->open->len - 1);
    const Sequence *start = &search->start.sequence;
    if (parent.sequence.length + 1 < start->length + space_room(search->space, start))
        keep_best(builder->longer, last, count, parent.score);
    if (builder->longer->len == 0 || (ties == TIES_LEVEL && builder->open->len))
        return;
    unsigned first = ties == TIES_RANDOM ? random_below(search->random, builder->longer->len) : 0;
    for (unsigned i = first; i < (ties == TIES_RANDOM ? first + 1 : builder->longer->len); i++) {
        const Trial *trial = &g_array_index(builder->longer, Trial, i);
        if (g_hash_table_add(builder->met, GSIZE_TO_POINTER(sequence_hash(&trial->sequence))))
            g_array_append_vals(builder->open, trial, 1);
    }
    g_array_set_size(builder->longer, 0);
}

static void plan(Search *search, Ties ties, const Trial *last, unsigned count) {
    Builder *builder = search->state;
    if (count == 0)
        *builder =
            (Builder){g_array_new(false, false, sizeof(Trial)),
                      g_array_new(false, false, sizeof(Trial)), g_hash_table_new(NULL, NULL)};
    else
        take_round(search, ties, last, count);
    if (builder->open->len == 0) {
        if (builder->begun++ ==
                (ties == TIES_RANDOM ? (unsigned)search_setting(search, RESTARTS) : 1) ||
            space_room(search->space, &search->start.sequence) == 0)
            return;
        g_hash_table_remove_all(builder->met);
        g_array_append_val(builder->open, search->start);
    }
    queue_extensions(search, &g_array_index(builder->open, Trial, builder->open->len - 1).sequence);
}

static void plan_all(Search *search, const Trial *last, unsigned count) {
    plan(search, TIES_ALL, last, count);
}

static void plan_level(Search *search, const Trial *last, unsigned count) {
    plan(search, TIES_LEVEL, last, count);
}

static void plan_random(Search *search, const Trial *last, unsigned count) {
    plan(search, TIES_RANDOM, last, count);
}

static void clear(void *state) {
    Builder *builder = state;
    g_clear_pointer(&builder->open, g_array_unref);
    g_clear_pointer(&builder->longer, g_array_unref);
    g_clear_pointer(&builder->met, g_hash_table_unref);
}

const Method method_gc_exh = {"gc-exh", "Greedy construction that pursues every tie",
                              sizeof(Builder), .plan = plan_all, .clear = clear};
const Method method_gc_bf = {"gc-bf", "Greedy construction that pursues ties breadth first",
                             sizeof(Builder), .plan = plan_level, .clear = clear};
const Method method_gc_10 = {
    "gc-10",         "Greedy construction that breaks ties at random, 10 times",
    sizeof(Builder), .plan = plan_random,
    .clear = clear,  .settings = {{"restarts", 10, 1, 1e6}}};
const Method method_gc_50 = {
    "gc-50",         "Greedy construction that breaks ties at random, 50 times",
    sizeof(Builder), .plan = plan_random,
    .clear = clear,  .settings = {{"restarts", 50, 1, 1e6}}};
