/* A function has changed if its slice is not among those of the unit's former code. That also finds
 * those which only hold an inlined copy of what was edited. */
#include "tune/hunt/retune.h"

#include "recipe/adapt.h"
#include "recipe/constraints.h"

#include <stdatomic.h>

/* A unit with more of its code changed is searched as a whole. */
static const double MOST_EDITED = 0.4;

typedef enum {
    HISTORY_NONE,
    HISTORY_UNLISTED, /* The lock leaves out a file that gained nothing, and so it may not be new.
                       */
    HISTORY_EDITED,
    HISTORY_SAME,
} History;

typedef struct {
    const Project *project;
    History *histories;
    double *shares;
    atomic_bool is_remembered; /* The store knows some unit. */
} Review;

/* Compiles without a lock keep their store where they run. */
static Winner *find_winner(const Project *project, const Unit *unit) {
    const char *objective = project->options->objective->name;
    g_autofree char *lock = g_build_filename(unit->job->directory, LOCK_NAME, NULL);
    Winner *winner = store_get_winner(project->store, identity_slot(&unit->identity), objective);
    g_autoptr(Store) store = !winner && store_exists(lock) ? store_share(lock, NULL) : NULL;
    g_autofree char *source = lock_source_name(lock, unit->source);
    Identity there = {source, unit->identity.target, unit->identity.flags};
    return store ? store_get_winner(store, identity_slot(&there), objective) : winner;
}

static void recall(const Project *project, Unit *unit, const char *text) {
    if (!*text || !(unit->recalled = recipe_parse(text, "recipe", 1, NULL)))
        return;
    recipe_forget_gone(unit->recalled, unit->fingerprints);
    constraints_enforce(&project->options->bounds.rules, unit->recalled);
    unit_guard(unit, unit->recalled);
    unit->unscored = recipe_copy(unit->recalled);
}

static History read_history(Review *review, Unit *unit) {
    const Project *project = review->project;
    const Entry *entry = lock_find(project->lock, &unit->identity);
    g_autoptr(Winner) winner = find_winner(project, unit);
    bool is_listed = entry && g_str_equal(entry->objective, project->options->objective->name);
    bool is_same = is_listed ? entry->identity.code == unit->identity.code
                             : winner && winner->code == unit->identity.code && !*winner->recipe;
    if (winner)
        review->is_remembered = true;
    if (winner && winner->builds > 0)
        recall(project, unit, winner->recipe);
    else if (is_listed && !is_same)
        recall(project, unit, entry->recipe);
    return is_same                       ? HISTORY_SAME
           : is_listed && unit->recalled ? HISTORY_EDITED
           : entry                       ? HISTORY_NONE
                                         : HISTORY_UNLISTED;
}

/* Returns the part of the unit that is to be searched. */
static double find_edited(const Project *project, Unit *unit) {
    if (!unit->former)
        return 1;
    g_autoptr(GPtrArray) olds = prober_cut(project->prober, unit->former, unit->recalled);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; olds && i < olds->len; i++)
        g_hash_table_add(known, GSIZE_TO_POINTER(((const Slice *)olds->pdata[i])->key));
    g_autoptr(GPtrArray) slices = prober_cut(project->prober, unit, unit->recalled);
    g_autoptr(GHashTable) edited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double size = 1, changed = 0;
    for (unsigned i = 0; slices && i < slices->len; i++) {
        const Slice *slice = slices->pdata[i];
        size += slice->properties.of[PROPERTY_INSTRUCTIONS];
        if (!g_hash_table_contains(known, GSIZE_TO_POINTER(slice->key))) {
            g_hash_table_add(edited, g_strdup(slice->name));
            changed += slice->properties.of[PROPERTY_INSTRUCTIONS];
        }
    }
    if (!slices || changed > MOST_EDITED * size)
        return 1;
    unit->edited = g_steal_pointer(&edited);
    return changed / size;
}

static void examine(unsigned index, void *data) {
    Review *review = data;
    Unit *unit = review->project->units->pdata[index];
    History history = review->histories[index] = read_history(review, unit);
    review->shares[index] =
        history == HISTORY_EDITED && !review->project->options->bounds.pool.letters
            ? find_edited(review->project, unit)
            : history != HISTORY_SAME;
}

double retune_plan(const Project *project) {
    const GPtrArray *units = project->units;
    g_autofree History *histories = g_new(History, units->len);
    g_autofree double *shares = g_new(double, units->len);
    Review review = {project, histories, shares};
    crew_run(project->prober->crew, units->len, examine, &review);
    unsigned same = 0;
    for (unsigned i = 0; i < units->len; i++)
        same += histories[i] == HISTORY_SAME ||
                (histories[i] == HISTORY_UNLISTED && !review.is_remembered);
    if (same == units->len || project->lock->entries->len == 0)
        return 1;
    double all = 0, searched = 0;
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        if (histories[i] == HISTORY_SAME) {
            unit->edited = g_hash_table_new(NULL, NULL);
            if (unit->locked)
                unit->score = lock_find(project->lock, &unit->identity)->score;
        }
        all += unit->seconds;
        searched += unit->seconds * shares[i];
    }
    return all > 0 ? searched / all : 1;
}

void retune_remember(const Project *project) {
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        Winner winner = {identity_slot(&unit->identity),
                         unit->identity.code,
                         (char *)project->options->objective->name,
                         unit->baseline,
                         unit_shipped_score(unit),
                         unit->shipped ? unit->shipped->text : ""};
        store_put_winner(project->store, &winner, NULL);
    }
}
