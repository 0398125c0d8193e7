/* A sweep over the knobs: each in turn takes the best of its values, "unset" among them. Unset wins
 * ties, so the sweep also knocks out knobs that no longer earn their place. */
#include "tune/hunt/hunt.h"

/* Values tried at once against the same recipe, so that one unit can occupy several cores. */
enum { AT_ONCE = 2 };

typedef struct {
    unsigned kind, choice;
    double rating;
} Flick;

static Recipe *flicked(const Unit *unit, const Flick *flick) {
    Recipe *recipe = recipe_copy(unit->best);
    knobs_set(&recipe->parts[PART_KNOBS], flick->kind, flick->choice);
    return recipe;
}

static int compare_ratings(const void *a, const void *b) {
    double first = ((const Flick *)a)->rating, second = ((const Flick *)b)->rating;
    return (first < second) - (first > second);
}

/* In the model's order, or else in the table's. */
static GArray *list_flicks(const Hunt *hunt, const Unit *unit) {
    g_autofree Adviser *adviser = hunt_adviser(hunt, unit, PART_KNOBS, &unit->properties);
    const Sequence *knobs = &unit->best->parts[PART_KNOBS];
    GArray *flicks = g_array_new(false, false, sizeof(Flick));
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        unsigned choices = pool_knob_choices(&hunt->bounds->pool, kind, &unit->job->target);
        if (knob_at(kind)->is_for_speed || !choices)
            continue;
        for (unsigned choice = 0; choice <= choices; choice++) {
            Sequence variant = *knobs;
            knobs_set(&variant, kind, choice);
            Flick flick = {kind, choice, adviser ? adviser->rate(adviser, knobs, &variant) : 0};
            g_array_append_vals(flicks, &flick,
                                choice != knobs_get(knobs, kind) && isfinite(flick.rating));
        }
    }
    g_array_sort(flicks, compare_ratings);
    return flicks;
}

static void try_flicks(Hunt *hunt, Unit *unit, const Flick *flicks, unsigned count,
                       Allowance *allowance, Climb *climb) {
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(recipes, flicked(unit, &flicks[i]));
    g_autofree Score *scores = hunt_score(hunt, unit, recipes, allowance);
    unsigned best = count > 1 && scores[1] < scores[0], other = 1 - best;
    Score before = unit->score;
    /* The better goes last, so that both are edits of one leader. */
    for (unsigned i = count; i-- > 0;)
        climb_add(climb,
                  &(Trial){((Recipe *)recipes->pdata[i ? other : best])->parts[PART_KNOBS],
                           scores[i ? other : best]},
                  0);
    bool has_moved = hunt_offer(hunt, unit, recipes->pdata[best], scores[best],
                                knobs_get(&unit->best->parts[PART_KNOBS], flicks[best].kind) != 0);
    if (count == 1 || (has_moved && flicks[0].kind == flicks[1].kind) || scores[other] > before ||
        (scores[other] == before && flicks[other].choice != 0))
        return;
    g_autoptr(Recipe) both = flicked(unit, &flicks[other]);
    hunt_try(hunt, unit, both, allowance, flicks[other].choice == 0);
}

void stage_knobs(Hunt *hunt, Unit *unit, Allowance *allowance) {
    g_autoptr(Climb) climb =
        climb_new(PART_KNOBS, &(Trial){unit->best->parts[PART_KNOBS], unit->score});
    g_autoptr(GArray) flicks = list_flicks(hunt, unit);
    for (unsigned next = 0; next < flicks->len && !allowance_is_spent(allowance); next += AT_ONCE)
        try_flicks(hunt, unit, &g_array_index(flicks, Flick, next),
                   MIN(AT_ONCE, flicks->len - next), allowance, climb);
    hunt_remember(hunt, unit, "", &unit->properties, climb);
}
