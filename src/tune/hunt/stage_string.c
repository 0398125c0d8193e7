/* The papers' compiler: one search for a string of the classic pool's letters. */
#include "tune/hunt/hunt.h"

#include "recipe/strings.h"

/* Candidates asked for at once. Rounds give the same result in batches of any size. */
enum { ROUND_BATCH = 32 };

/* Candidates without a gain after which a method that has no end of its own gives up. */
enum { PATIENCE = 2000 };

typedef struct {
    const Judge *judge;
    Unit *unit;
    Trial trials[ROUND_BATCH];
    Hash trails[ROUND_BATCH][SEQUENCE_CAPACITY + 1];
} Batch;

static void score_one(unsigned index, void *data) {
    Batch *batch = data;
    Trial *trial = &batch->trials[index];
    trial->score =
        judge_string(batch->judge, &batch->unit, 1, &trial->sequence, batch->trails[index]);
}

static bool run_batch(Hunt *hunt, Unit *unit, Search *search, Climb *climb, Allowance *allowance) {
    g_autofree Batch *batch = g_new(Batch, 1);
    batch->judge = hunt->judge;
    batch->unit = unit;
    unsigned count = 0;
    while (count < (search->method->plan ? ROUND_BATCH : 1) &&
           search_ask(search, &batch->trials[count].sequence))
        count++;
    count = hunt_take(hunt, allowance, count);
    crew_run(hunt->prober->crew, count, score_one, batch);
    for (unsigned i = 0; i < count; i++) {
        search_tell(search, &batch->trials[i].sequence, batch->trials[i].score, batch->trails[i]);
        climb_add(climb, &batch->trials[i], 0);
    }
    g_autoptr(Recipe) best = judge_spell(hunt->judge, unit, &search->best);
    hunt_offer(hunt, unit, best, search->best_score, true);
    return count > 0;
}

void stage_string(Hunt *hunt, Unit *unit, Allowance *allowance) {
    g_autoptr(Space) space = space_of_strings(hunt->bounds, &unit->job->target);
    Sequence empty = {};
    Hash root;
    g_autoptr(Search) search =
        search_new(hunt->method, space, &empty, judge_string(hunt->judge, &unit, 1, &empty, &root),
                   hash_number(hunt->seed, unit->identity.code));
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, NULL);
    for (unsigned i = 0; i < starts->len; i++)
        search_hint(search, &((Recipe *)starts->pdata[i])->parts[PART_FINISH]);
    g_autoptr(Climb) climb = climb_new(PART_FINISH, &search->start);
    while ((search->method->plan || search->stalled < PATIENCE) &&
           run_batch(hunt, unit, search, climb, allowance))
        continue;
    hunt_remember(hunt, unit, "", &unit->properties, climb);
}
