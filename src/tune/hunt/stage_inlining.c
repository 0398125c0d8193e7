/* Inlining against real size. A flip reverses the decision for one call, or for all the calls to
 * one function. Flips that touch different functions are independent, so a round tries many at once
 * and judges each by the slices that it touches. Only slices that changed are compiled. */
#include "tune/hunt/hunt.h"

#include "recipe/sites.h"

/* Bytes of callee above which a copy of it is not worth trying, without and with a constant
 * argument that might fold it. */
enum { LARGEST_COPY = 80, LARGEST_FOLDING_COPY = 250 };

typedef struct {
    char *name; /* As in sites.h. */
    Inlining inlining;
    GPtrArray *sites;    /* Borrowed. */
    GHashTable *touched; /* Names of the functions that it can change, while it is on trial. */
} Flip;

/* A recipe's functions after inlining, with their sizes. */
typedef struct {
    GPtrArray *slices;
    Score *scores;
    GHashTable *positions; /* Name to position + 1. */
    Score total;
} Roster;

typedef struct {
    Hunt *hunt;
    const Unit *unit;
    GHashTable *calls; /* A callee's name to its Sites, which are borrowed. */
    Recipe *recipe;
    Roster *roster; /* Of `recipe`. */
} Inliner;

static void flip_free(void *data) {
    Flip *flip = data;
    g_free(flip->name);
    g_ptr_array_unref(flip->sites);
    g_hash_table_unref(flip->touched);
    g_free(flip);
}

static void roster_free(Roster *roster) {
    g_hash_table_unref(roster->positions);
    g_ptr_array_unref(roster->slices);
    g_free(roster->scores);
    g_free(roster);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

typedef struct {
    Prober *prober;
    const Recipe *recipe;
    Roster *roster;
} Weighing;

static void weigh_slice(unsigned index, void *data) {
    const Weighing *weighing = data;
    const Slice *slice = weighing->roster->slices->pdata[index];
    weighing->roster->scores[index] =
        prober_score_slice(weighing->prober, slice, &weighing->recipe->parts[PART_KNOBS],
                           recipe_steps(weighing->recipe, slice->name));
}

static Roster *roster_take(const Inliner *inliner, const Recipe *recipe) {
    Prober *prober = inliner->hunt->prober;
    GPtrArray *slices = prober_cut(prober, inliner->unit, recipe);
    if (!slices)
        return NULL;
    Roster *roster = g_new(Roster, 1);
    *roster =
        (Roster){slices, g_new(Score, slices->len), g_hash_table_new(g_str_hash, g_str_equal)};
    crew_run(prober->crew, slices->len, weigh_slice, &(Weighing){prober, recipe, roster});
    for (unsigned i = 0; i < slices->len; i++) {
        g_hash_table_insert(roster->positions, ((Slice *)slices->pdata[i])->name,
                            GUINT_TO_POINTER(i + 1));
        roster->total += roster->scores[i];
    }
    return roster;
}

/* -1 for a function that is gone. */
static int position_of(const Roster *roster, const char *function) {
    return GPOINTER_TO_INT(g_hash_table_lookup(roster->positions, function)) - 1;
}

static Score size_of(const Roster *roster, const char *function) {
    int position = position_of(roster, function);
    return position < 0 ? 0 : roster->scores[position];
}

static bool names(const Roster *roster, const char *function, const char *other) {
    int position = position_of(roster, function);
    return position >= 0 &&
           g_strv_contains(
               (const char *const *)((Slice *)roster->slices->pdata[position])->neighbours, other);
}

/* Adds the function, and every function that holds an inlined copy of it. */
static void add_holders(const Inliner *inliner, const char *function, GHashTable *holders) {
    if (!g_hash_table_add(holders, (char *)function))
        return;
    const GPtrArray *sites = g_hash_table_lookup(inliner->calls, function);
    bool survives = position_of(inliner->roster, function) >= 0;
    for (unsigned i = 0; sites && i < sites->len; i++) {
        const char *caller = ((const Site *)sites->pdata[i])->caller;
        if (!survives || (position_of(inliner->roster, caller) >= 0 &&
                          !names(inliner->roster, caller, function)))
            add_holders(inliner, caller, holders);
    }
}

static bool is_still_a_call(const Inliner *inliner, const Site *site) {
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    add_holders(inliner, site->caller, holders);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, holders);
    for (void *holder; g_hash_table_iter_next(&iterator, &holder, NULL);)
        if (names(inliner->roster, holder, site->callee))
            return true;
    return false;
}

static void add_flip(GPtrArray *flips, char *name, Inlining inlining, const Site *const *sites,
                     unsigned count) {
    Flip *flip = g_new(Flip, 1);
    *flip = (Flip){name, inlining, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(flip->sites, (Site *)sites[i]);
    g_ptr_array_add(flips, flip);
}

static bool is_worth_copying(const Inliner *inliner, const Site *site) {
    return size_of(inliner->roster, site->callee) <=
           (site->has_constant ? LARGEST_FOLDING_COPY : LARGEST_COPY);
}

static void list_group_flips(const Inliner *inliner, const GPtrArray *group, GPtrArray *flips) {
    const Site *const *sites = (const Site *const *)group->pdata;
    unsigned calls = 0;
    for (unsigned i = 0; i < group->len; i++)
        calls += is_still_a_call(inliner, sites[i]);
    bool would_move = sites[0]->is_local && group->len == 1;
    if (calls > 0 && (would_move || is_worth_copying(inliner, sites[0])))
        add_flip(flips, site_group_name(sites[0]), INLINE_ALWAYS, sites, group->len);
    if (calls < group->len)
        add_flip(flips, site_group_name(sites[0]), INLINE_NEVER, sites, group->len);
}

static GPtrArray *list_flips(const Inliner *inliner, bool by_group) {
    GPtrArray *flips = g_ptr_array_new_with_free_func(flip_free);
    for (unsigned i = 0; i < inliner->unit->sites->len; i++) {
        const Site *site = &g_array_index(inliner->unit->sites, Site, i);
        const GPtrArray *group = g_hash_table_lookup(inliner->calls, site->callee);
        if (by_group && group->pdata[0] == site)
            list_group_flips(inliner, group, flips);
        if (by_group || group->len == 1 || position_of(inliner->roster, site->callee) < 0)
            continue;
        if (!is_still_a_call(inliner, site))
            add_flip(flips, site_name(site), INLINE_NEVER, &site, 1);
        else if (is_worth_copying(inliner, site))
            add_flip(flips, site_name(site), INLINE_ALWAYS, &site, 1);
    }
    return flips;
}

/* Claims the functions that the flip touches, unless another flip of this round has any. */
static bool claim(const Inliner *inliner, Flip *flip, GHashTable *claimed) {
    g_hash_table_remove_all(flip->touched);
    for (unsigned i = 0; i < flip->sites->len; i++)
        add_holders(inliner, ((const Site *)flip->sites->pdata[i])->caller, flip->touched);
    g_hash_table_add(flip->touched, ((const Site *)flip->sites->pdata[0])->callee);
    g_autofree void **touched = g_hash_table_get_keys_as_array(flip->touched, NULL);
    for (void **function = touched; *function; function++)
        if (g_hash_table_contains(claimed, *function))
            return false;
    for (void **function = touched; *function; function++)
        g_hash_table_add(claimed, *function);
    return true;
}

static Score gain_of(const Flip *flip, const Roster *before, const Roster *after) {
    g_autofree void **touched = g_hash_table_get_keys_as_array(flip->touched, NULL);
    Score gain = 0;
    for (void **function = touched; *function; function++)
        gain += size_of(before, *function) - size_of(after, *function);
    return gain;
}

/* Moves independent flips out of `flips`, as many as the allowance grants. */
static GPtrArray *choose_round(const Inliner *inliner, GPtrArray *flips, Allowance *allowance) {
    GPtrArray *round = g_ptr_array_new_with_free_func(flip_free);
    g_autoptr(GHashTable) claimed = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < flips->len;) {
        if (claim(inliner, flips->pdata[i], claimed) && hunt_take(inliner->hunt, allowance, 1))
            g_ptr_array_add(round, g_ptr_array_steal_index(flips, i));
        else
            i++;
    }
    return round;
}

static void run_round(Inliner *inliner, const GPtrArray *round) {
    g_autoptr(Recipe) trial = recipe_copy(inliner->recipe);
    g_autoptr(Recipe) winners = recipe_copy(inliner->recipe);
    const Flip *const *flips = (const Flip *const *)round->pdata;
    for (unsigned i = 0; i < round->len; i++)
        recipe_set_inlining(trial, flips[i]->name, flips[i]->inlining);
    g_autoptr(Roster) after = roster_take(inliner, trial);
    unsigned wins = 0;
    for (unsigned i = 0; after && i < round->len; i++) {
        if (gain_of(flips[i], inliner->roster, after) > 0) {
            recipe_set_inlining(winners, flips[i]->name, flips[i]->inlining);
            wins++;
        }
    }
    if (wins == 0)
        return;
    g_autoptr(Roster) confirmed =
        wins == round->len ? g_steal_pointer(&after) : roster_take(inliner, winners);
    if (confirmed && confirmed->total < inliner->roster->total) {
        roster_free(inliner->roster);
        inliner->roster = g_steal_pointer(&confirmed);
        recipe_replace(&inliner->recipe, g_steal_pointer(&winners));
    }
}

/* Slices do not see what the outliner shares between functions, so the whole unit has the last word
 * on each pass over the flips. */
static void run_pass(Inliner *inliner, Unit *unit, bool by_group, Allowance *allowance) {
    g_autoptr(GPtrArray) flips = list_flips(inliner, by_group);
    Score before = inliner->roster->total;
    while (flips->len && !allowance_is_spent(allowance)) {
        g_autoptr(GPtrArray) round = choose_round(inliner, flips, allowance);
        run_round(inliner, round);
    }
    if (inliner->roster->total < before)
        hunt_offer(inliner->hunt, unit, inliner->recipe,
                   prober_score_unit(inliner->hunt->prober, unit, inliner->recipe), false);
}

static GHashTable *group_by_callee(const GArray *sites) {
    GHashTable *calls =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < sites->len; i++) {
        Site *site = &g_array_index(sites, Site, i);
        if (!g_hash_table_contains(calls, site->callee))
            g_hash_table_insert(calls, site->callee, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(calls, site->callee), site);
    }
    return calls;
}

void stage_inlining(Hunt *hunt, Unit *unit, Allowance *allowance) {
    if (unit->keeps_bounds || unit->sites->len == 0 || allowance_is_spent(allowance))
        return;
    g_autoptr(GHashTable) calls = group_by_callee(unit->sites);
    Inliner inliner = {hunt, unit, calls, recipe_copy(unit->best)};
    inliner.roster = roster_take(&inliner, inliner.recipe);
    if (inliner.roster) {
        run_pass(&inliner, unit, true, allowance);
        run_pass(&inliner, unit, false, allowance);
        roster_free(inliner.roster);
    }
    recipe_free(inliner.recipe);
}
