/* Allowances, progress, and scoring whole units. */
#include "tune/hunt/hunt.h"

#include "support/interrupt.h"
#include "support/process.h"

/* Milestones lie at least this factor apart in probes, so that a long run has few. */
static const double MILESTONE_SPACING = 1.02;

bool allowance_is_spent(const Allowance *allowance) {
    return allowance->probes <= 0 || interrupt_pending() || clock_now() >= allowance->deadline;
}

Allowance allowance_share(Allowance allowance, double fraction) {
    double now = clock_now();
    return (Allowance){now + (allowance.deadline - now) * fraction,
                       (long)ceil((double)allowance.probes * fraction)};
}

unsigned hunt_take(Hunt *hunt, Allowance *allowance, unsigned wanted) {
    unsigned granted = allowance_is_spent(allowance) ? 0 : (unsigned)MIN(wanted, allowance->probes);
    allowance->probes -= granted;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hunt->mutex);
    hunt->progress.probes += granted;
    hunt->watcher(&hunt->progress);
    return granted;
}

void hunt_note_gain(Hunt *hunt, Score gain) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hunt->mutex);
    hunt->progress.best -= gain;
    Milestone now = {clock_now() - hunt->start, hunt->progress.probes, hunt->progress.best};
    Milestone *all = (Milestone *)hunt->milestones->data;
    unsigned count = hunt->milestones->len;
    if (count > 1 && (double)now.probes < MILESTONE_SPACING * (double)all[count - 2].probes)
        all[count - 1] = now;
    else
        g_array_append_val(hunt->milestones, now);
}

typedef struct {
    const Judge *judge;
    const Unit *unit;
    const GPtrArray *recipes;
    Score *scores;
} Batch;

static void score_one(unsigned index, void *data) {
    const Batch *batch = data;
    batch->scores[index] = judge_recipe(batch->judge, batch->unit, batch->recipes->pdata[index]);
}

Score *hunt_score(Hunt *hunt, const Unit *unit, const GPtrArray *recipes, Allowance *allowance) {
    Batch batch = {hunt->judge, unit, recipes, g_new(Score, recipes->len)};
    for (unsigned i = 0; i < recipes->len; i++)
        batch.scores[i] = SCORE_FAILED;
    crew_run(hunt->prober->crew, hunt_take(hunt, allowance, recipes->len), score_one, &batch);
    return batch.scores;
}

bool hunt_offer(Hunt *hunt, Unit *unit, const Recipe *recipe, Score score, bool wins_ties) {
    if (score == SCORE_FAILED || score > unit->score || (score == unit->score && !wins_ties))
        return false;
    if (score < unit->score)
        hunt_note_gain(hunt, MIN(unit->score, unit->baseline) - MIN(score, unit->baseline));
    recipe_replace(&unit->best, recipe_copy(recipe));
    unit->score = score;
    return true;
}

bool hunt_try(Hunt *hunt, Unit *unit, const Recipe *recipe, Allowance *allowance, bool wins_ties) {
    return hunt_take(hunt, allowance, 1) &&
           hunt_offer(hunt, unit, recipe, judge_recipe(hunt->judge, unit, recipe), wins_ties);
}
