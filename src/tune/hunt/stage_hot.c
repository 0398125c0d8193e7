/* A search for each function that a run spends operations in. A function's count depends on its own
 * steps alone, so one run scores a candidate of every search at once. */
#include "tune/hunt/hunt.h"

/* The part of the program's operations that makes a function worth a search. */
static const double HOT_SHARE = 0.002;

/* Runs without a gain after which a function's search gives up. */
enum { PATIENCE = 150 };

/* The part of the stage that is kept for minimising. */
static const double MINIMISING_SHARE = 0.15;

typedef struct {
    const char *name;
    Search *search;
    Sequence asked;
    bool has_asked;
    Properties properties;
    Climb *climb; /* NULL once it is minimising. */
} Hot;

static Recipe *with_best(const Unit *unit, const GArray *hots) {
    Recipe *recipe = recipe_copy(unit->best);
    for (const Hot *hot = (const Hot *)hots->data; hot < (const Hot *)hots->data + hots->len; hot++)
        if (hot->has_asked || !sequence_equal(&hot->search->best, recipe_steps(recipe, hot->name)))
            recipe_set_steps(recipe, hot->name, hot->has_asked ? &hot->asked : &hot->search->best);
    return recipe;
}

static bool run_once(Hunt *hunt, const Unit *unit, GArray *hots, Allowance *allowance) {
    if (allowance_is_spent(allowance))
        return false;
    Hot *first = (Hot *)hots->data;
    bool any = false;
    for (Hot *hot = first; hot < first + hots->len; hot++)
        any |= hot->has_asked =
            hot->search->stalled < PATIENCE && search_ask(hot->search, &hot->asked);
    g_autoptr(Recipe) recipe = with_best(unit, hots);
    g_autoptr(GTree) counts =
        any && hunt_take(hunt, allowance, 1) ? judge_functions(hunt->judge, unit, recipe) : NULL;
    for (Hot *hot = first; hot < first + hots->len; hot++) {
        /* One that is gone was merged with another, which pays for it now. */
        const Score *count = counts ? g_tree_lookup(counts, hot->name) : NULL;
        Trial trial = {hot->asked, count ? *count : SCORE_FAILED};
        if (hot->has_asked)
            search_tell(hot->search, &hot->asked, trial.score, NULL);
        if (hot->has_asked && hot->climb)
            climb_add(hot->climb, &trial, 0);
        hot->has_asked = false;
    }
    return any;
}

static void hot_clear(void *hot) {
    search_free(((Hot *)hot)->search);
}

static Hot begin_search(const Hunt *hunt, const Space *space, const Slice *slice, Score count) {
    const Unit *unit = slice->unit;
    Hot hot = {slice->name,
               search_new(hunt->method, space, recipe_steps(unit->best, slice->name), count,
                          hash_text(hunt->seed, slice->name)),
               .properties = slice->properties};
    hot.properties.of[PROPERTY_HEAT] = count;
    hot.search->adviser = hunt_adviser(hunt, unit, PART_FUNCTIONS, &hot.properties);
    hot.climb = climb_new(PART_FUNCTIONS, &hot.search->start);
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, slice);
    for (unsigned i = 0; i < starts->len; i++)
        search_hint(hot.search, &((Recipe *)starts->pdata[i])->parts[PART_FUNCTIONS]);
    return hot;
}

void stage_hot(Hunt *hunt, Unit *unit, Allowance *allowance) {
    g_autoptr(GTree) counts =
        hunt_take(hunt, allowance, 1) ? judge_functions(hunt->judge, unit, unit->best) : NULL;
    g_autoptr(GPtrArray) slices = counts ? prober_cut(hunt->prober, unit, unit->best) : NULL;
    if (!slices)
        return;
    g_autoptr(Space) space = space_of_part(PART_FUNCTIONS, hunt->bounds, &unit->job->target);
    g_autoptr(GArray) hots = g_array_new(false, false, sizeof(Hot));
    g_array_set_clear_func(hots, hot_clear);
    for (unsigned i = 0; i < slices->len; i++) {
        const Slice *slice = slices->pdata[i];
        if (scores_get(counts, slice->name) > HOT_SHARE * hunt->progress.baseline) {
            Hot hot = begin_search(hunt, space, slice, scores_get(counts, slice->name));
            g_array_append_val(hots, hot);
        }
    }
    Allowance searching = allowance_share(*allowance, 1 - MINIMISING_SHARE);
    allowance->probes -= searching.probes;
    while (run_once(hunt, unit, hots, &searching))
        continue;
    allowance->probes += searching.probes;
    g_autoptr(Recipe) found = with_best(unit, hots);
    hunt_offer(hunt, unit, found, judge_recipe(hunt->judge, unit, found), false);

    for (Hot *hot = (Hot *)hots->data; hot < (Hot *)hots->data + hots->len; hot++) {
        g_autoptr(Climb) climb = g_steal_pointer(&hot->climb);
        hunt_remember(hunt, unit, hot->name, &hot->properties, climb);
        g_autoptr(Search) search = hot->search;
        hot->search = search_new(&method_minimise, space, &search->best, search->best_score, 0);
    }
    while (run_once(hunt, unit, hots, allowance))
        continue;
    g_autoptr(Recipe) shorter = with_best(unit, hots);
    hunt_offer(hunt, unit, shorter, judge_recipe(hunt->judge, unit, shorter), true);
}
