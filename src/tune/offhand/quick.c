/* The unit takes the model's first suggestion untried. Each function then tries a few of its own,
 * and a few edits of the best, which is where a probe gains most for its time. */
#include "tune/offhand/quick.h"

#define STARTS (unsigned)atoi(getenv("QS"))
#define EDITS (unsigned)atoi(getenv("QE"))

/* A smaller function has too little to gain. */
static const double FEWEST_INSTRUCTIONS = 12;

static void choose_steps(const Hunt *hunt, const Space *space, const Slice *slice, Recipe *recipe) {
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, slice->unit, slice);
    const Sequence *knobs = &recipe->parts[PART_KNOBS];
    Sequence steps = ((const Recipe *)starts->pdata[0])->parts[PART_FUNCTIONS];
    g_autoptr(Search) search = search_new(hunt->method, space, &steps,
                                          prober_score_slice(hunt->prober, slice, knobs, &steps),
                                          hash_text(0, slice->name));
    search->adviser = hunt_adviser(hunt, slice->unit, PART_FUNCTIONS, &slice->properties);
    for (unsigned i = 1; i < MIN(starts->len, STARTS); i++)
        search_hint(search, &((const Recipe *)starts->pdata[i])->parts[PART_FUNCTIONS]);
    for (unsigned i = 1; i < STARTS + EDITS && search_ask(search, &steps); i++)
        search_tell(search, &steps, prober_score_slice(hunt->prober, slice, knobs, &steps), NULL);
    if (search->best_score < SCORE_FAILED)
        recipe_set_steps(recipe, slice->name, &search->best);
}

Recipe *quick_choose(const Hunt *hunt, const Unit *unit) {
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, NULL);
    Recipe *recipe = recipe_copy(starts->pdata[0]);
    g_autoptr(Space) space = space_of_part(PART_FUNCTIONS, hunt->bounds, &unit->job->target);
    g_autoptr(GPtrArray) slices = prober_cut(hunt->prober, unit, recipe);
    for (unsigned i = 0; slices && i < slices->len; i++) {
        const Slice *slice = slices->pdata[i];
        if (slice->properties.of[PROPERTY_INSTRUCTIONS] >= FEWEST_INSTRUCTIONS * atof(getenv("QF")))
            choose_steps(hunt, space, slice, recipe);
    }
    return recipe;
}
