/* A sweep over the knobs: each in turn takes the best of its values, "unset" among them. Unset wins
 * ties, so the sweep also knocks out knobs that no longer earn their place. */
#include "tune/hunt.h"

/* Knobs tried at once against the same recipe, so that one unit can occupy several cores. */
enum { KNOBS_AT_ONCE = 2 };

static void add_variants(const Unit *unit, unsigned kind, GPtrArray *recipes) {
    unsigned current = knobs_get(&unit->best->parts[PART_KNOBS], kind);
    for (unsigned choice = 0; choice <= parameter_choices(&knob_at(kind)->parameter); choice++) {
        if (choice == current)
            continue;
        Recipe *variant = recipe_copy(unit->best);
        knobs_set(&variant->parts[PART_KNOBS], kind, choice);
        g_ptr_array_add(recipes, variant);
    }
}

static void try_knobs(Hunt *hunt, Unit *unit, const unsigned *kinds, unsigned count,
                      Allowance *allowance) {
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    unsigned ends[KNOBS_AT_ONCE];
    for (unsigned i = 0; i < count; i++) {
        add_variants(unit, kinds[i], recipes);
        ends[i] = recipes->len;
    }
    g_autofree Score *scores = hunt_score(hunt, unit, recipes, allowance);
    Score before = unit->score;
    bool moved = false;
    for (unsigned i = 0, next = 0; i < count; i++) {
        unsigned best = next;
        for (; next < ends[i]; next++)
            best = scores[next] < scores[best] ? next : best;
        Recipe *winner = recipes->pdata[best];
        unsigned choice = knobs_get(&winner->parts[PART_KNOBS], kinds[i]);
        if (!moved) {
            moved = hunt_offer(hunt, unit, winner, scores[best], choice == 0);
        } else if (scores[best] < before || (scores[best] == before && choice == 0)) {
            winner->parts[PART_KNOBS] = unit->best->parts[PART_KNOBS];
            knobs_set(&winner->parts[PART_KNOBS], kinds[i], choice);
            hunt_try(hunt, unit, winner, allowance, choice == 0);
        }
    }
}

void stage_knobs(Hunt *hunt, Unit *unit, Allowance *allowance) {
    for (unsigned kind = 0; kind < knob_count() && !allowance_is_spent(allowance);) {
        unsigned kinds[KNOBS_AT_ONCE];
        unsigned count = 0;
        for (; kind < knob_count() && count < KNOBS_AT_ONCE; kind++)
            if (!knob_at(kind)->is_for_speed &&
                pool_has_knob(&hunt->bounds->pool, kind, &unit->job->target))
                kinds[count++] = kind;
        try_knobs(hunt, unit, kinds, count, allowance);
    }
}
