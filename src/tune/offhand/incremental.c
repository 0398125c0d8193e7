/* The champion is what ships. When it has not gained for some builds, the search goes on from an
 * explorer: the champion with half of its functions set back to other starts. Once that stalls too,
 * the champion takes whichever of its functions are better, and another explorer sets out. */
#include "tune/offhand/incremental.h"

#include "recipe/adapt.h"
#include "support/process.h"
#include "tune/offhand/quick.h"

/* What a build spends on searching, in plain compiles. */
static const double TURN_COMPILES = 3;

/* Builds without a gain that make a search stagnant. */
enum { PATIENCE = 4 };

/* NULL for an empty text, or one that this hone cannot read. */
static Recipe *revive(const Unit *unit, const char *text) {
    Recipe *recipe = text && *text ? recipe_parse(text, "recipe", 1, NULL) : NULL;
    if (recipe) {
        recipe_forget_gone(recipe, unit->fingerprints);
        unit_guard(unit, recipe);
    }
    return recipe;
}

static char *format(const Unit *unit, const Recipe *recipe) {
    g_autoptr(Words) planned = words_new();
    FOR_EACH_NODE (node, recipe->functions)
        words_add(planned, g_tree_node_key(node));
    return unit_format_recipe(unit, recipe, (GStrv)words_of(planned));
}

static Recipe *shake(const Hunt *hunt, const Unit *unit, const Recipe *champion) {
    Recipe *explorer = recipe_copy(champion);
    g_autoptr(GRand) random = random_new(hunt->seed);
    g_autoptr(GPtrArray) slices = prober_cut(hunt->prober, unit, champion);
    for (unsigned i = 0; slices && i < slices->len; i++) {
        const Slice *slice = slices->pdata[i];
        g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, slice);
        const Recipe *start = starts->pdata[random_below(random, starts->len)];
        if (g_rand_boolean(random) || slices->len == 1)
            recipe_set_steps(explorer, slice->name, &start->parts[PART_FUNCTIONS]);
    }
    return explorer;
}

/* Leaves the result in the unit. False if it gained nothing. */
static bool search_from(Hunt *hunt, Unit *unit, const Recipe *start, unsigned turn) {
    Score before = unit->score = judge_recipe(hunt->judge, unit, start);
    recipe_replace(&unit->best, recipe_copy(start));
    hunt_take_turn(hunt, turn, clock_now() + TURN_COMPILES * unit->seconds);
    return unit->score < before;
}

static bool advance(Hunt *hunt, Unit *unit, Winner *winner, Recipe **champion, Recipe **explorer) {
    bool is_stagnant = winner->idle >= PATIENCE;
    hunt->rival = is_stagnant ? *explorer : NULL;
    winner->score = judge_recipe(hunt->judge, unit, *champion);
    if (winner->score == SCORE_FAILED)
        return false;
    bool explores = *explorer && !is_stagnant;
    bool has_gained = search_from(hunt, unit, explores ? *explorer : *champion, winner->builds - 1);
    winner->idle = has_gained || is_stagnant ? 0 : winner->idle + 1;
    if (!explores || unit->score < winner->score) {
        winner->score = unit->score;
        recipe_replace(champion, recipe_copy(unit->best));
    }
    recipe_replace(explorer, is_stagnant                   ? shake(hunt, unit, *champion)
                             : unit->score > winner->score ? recipe_copy(unit->best)
                                                           : NULL);
    return true;
}

/* A lock that was pulled may hold more than this tree's own builds have found. */
static bool consult_lock(const Hunt *hunt, const Unit *unit, const char *path, Recipe **champion,
                         GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Lock) lock = lock_read(path, unit->identity.source, error);
    const Entry *entry = lock ? lock_find(lock, &unit->identity) : NULL;
    g_autoptr(Recipe) locked =
        entry && g_str_equal(entry->objective, "size") ? revive(unit, entry->recipe) : NULL;
    if (locked && (!*champion || judge_recipe(hunt->judge, unit, locked) <
                                     judge_recipe(hunt->judge, unit, *champion)))
        recipe_replace(champion, g_steal_pointer(&locked));
    return lock != NULL;
}

Recipe *incremental_choose(Hunt *hunt, Unit *unit, const char *lock_path, GError **error) {
    Store *store = hunt->prober->store;
    const char *objective = hunt->prober->objective->name;
    g_autoptr(Winner) old = store_get_winner(store, identity_slot(&unit->identity), objective);
    Winner winner = {identity_slot(&unit->identity), unit->identity.code, (char *)objective,
                     unit->baseline, unit->baseline};
    g_autoptr(Recipe) champion = old ? revive(unit, old->recipe) : NULL;
    g_autoptr(Recipe) explorer =
        old && old->code == winner.code ? revive(unit, old->explorer) : NULL;
    if (!consult_lock(hunt, unit, lock_path, &champion, error))
        return NULL;
    winner.builds = champion && old ? MAX(old->builds, 1) : 1;
    winner.idle = old && old->code == winner.code ? old->idle : 0;
    hunt->seed = winner.builds;
    if (champion && advance(hunt, unit, &winner, &champion, &explorer))
        winner.builds++;
    else
        recipe_replace(&champion, quick_choose(hunt, unit));
    g_autofree char *text = winner.recipe = format(unit, champion);
    g_autofree char *explored = winner.explorer = explorer ? format(unit, explorer) : NULL;
    /* A compile does not fail for want of room to remember it. */
    store_put_winner(store, &winner, NULL);
    return g_steal_pointer(&champion);
}
