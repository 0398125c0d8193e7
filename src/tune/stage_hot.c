/* A search for each function that a run spends operations in. A function's count depends on its own
 * steps alone, so one run scores a candidate of every search at once. */
#include "tune/hunt.h"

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
        if (hot->has_asked)
            search_tell(hot->search, &hot->asked, count ? *count : SCORE_FAILED, NULL);
        hot->has_asked = false;
    }
    return any;
}

static void hot_clear(void *hot) {
    search_free(((Hot *)hot)->search);
}

void stage_hot(Hunt *hunt, Unit *unit, Allowance *allowance) {
    g_autoptr(GTree) counts =
        hunt_take(hunt, allowance, 1) ? judge_functions(hunt->judge, unit, unit->best) : NULL;
    if (!counts)
        return;
    g_autoptr(Space) space = space_of_part(PART_FUNCTIONS, hunt->bounds, &unit->job->target);
    g_autoptr(GArray) hots = g_array_new(false, false, sizeof(Hot));
    g_array_set_clear_func(hots, hot_clear);
    FOR_EACH_NODE (node, counts) {
        const char *name = g_tree_node_key(node);
        Score count = scores_get(counts, name);
        if (count > HOT_SHARE * hunt->progress.baseline)
            g_array_append_vals(
                hots,
                &(Hot){name, search_new(hunt->method, space, recipe_steps(unit->best, name), count,
                                        hash_text(hunt->seed, name))},
                1);
    }
    Allowance searching = allowance_share(*allowance, 1 - MINIMISING_SHARE);
    allowance->probes -= searching.probes;
    while (run_once(hunt, unit, hots, &searching))
        continue;
    allowance->probes += searching.probes;
    g_autoptr(Recipe) found = with_best(unit, hots);
    hunt_offer(hunt, unit, found, judge_recipe(hunt->judge, unit, found), false);

    for (Hot *hot = (Hot *)hots->data; hot < (Hot *)hots->data + hots->len; hot++) {
        g_autoptr(Search) search = hot->search;
        hot->search = search_new(&method_minimise, space, &search->best, search->best_score, 0);
    }
    while (run_once(hunt, unit, hots, allowance))
        continue;
    g_autoptr(Recipe) shorter = with_best(unit, hots);
    hunt_offer(hunt, unit, shorter, judge_recipe(hunt->judge, unit, shorter), true);
}
