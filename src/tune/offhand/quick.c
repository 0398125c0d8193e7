/* The unit takes the model's first suggestion untried. Each function then tries a few of its own,
 * which is where a probe gains most for its time. */
#include "tune/offhand/quick.h"

enum { STARTS = 3 };

/* A smaller function has too little to gain. */
static const double FEWEST_INSTRUCTIONS = 24;

static void choose_steps(const Hunt *hunt, const Slice *slice, Recipe *recipe) {
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, slice->unit, slice);
    Score least = SCORE_FAILED;
    for (unsigned i = 0; i < MIN(starts->len, STARTS); i++) {
        const Sequence *steps = &((const Recipe *)starts->pdata[i])->parts[PART_FUNCTIONS];
        Score score = prober_score_slice(hunt->prober, slice, &recipe->parts[PART_KNOBS], steps);
        if (score < least)
            recipe_set_steps(recipe, slice->name, steps);
        least = MIN(least, score);
    }
}

Recipe *quick_choose(const Hunt *hunt, const Unit *unit) {
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, NULL);
    Recipe *recipe = recipe_copy(starts->pdata[0]);
    g_autoptr(GPtrArray) slices = prober_cut(hunt->prober, unit, recipe);
    for (unsigned i = 0; slices && i < slices->len; i++) {
        const Slice *slice = slices->pdata[i];
        if (slice->properties.of[PROPERTY_INSTRUCTIONS] >= FEWEST_INSTRUCTIONS)
            choose_steps(hunt, slice, recipe);
    }
    return recipe;
}
