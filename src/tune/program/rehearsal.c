/* Counting code also shows what a run uses. If it counts nothing once the baseline's linked files
 * are back, it uses no copy of them. If linking again gives the files that the build gave, the
 * build does nothing else to them.
 */
#include "tune/program/rehearsal.h"

#include "recipe/profile.h"
#include "tune/counting/tally.h"
#include "tune/program/meters.h"

static const double SLOWDOWN = 5;

typedef struct {
    Workshop *workshop;
    Tally tally;
    GPtrArray *profiles;
} Rehearsal;

static void profile_free_if_any(void *profile) {
    if (profile)
        g_tree_unref(profile);
}

/* Under `recipe`, which may be NULL, for every unit that can count. NULL if any fails. */
static GPtrArray *make_program(const Workshop *workshop, Recipe *recipe) {
    const GPtrArray *units = workshop->project->units;
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    for (unsigned i = 0; i < units->len; i++)
        g_ptr_array_add(recipes, tally_serves(units->pdata[i]) ? recipe : NULL);
    g_autoptr(GPtrArray) pieces = pieces_make(workshop->pieces, recipes, FLAVOUR_TRAINING);
    return g_ptr_array_find(pieces, NULL, NULL) ? NULL : g_steal_pointer(&pieces);
}

static bool run(const Rehearsal *rehearsal, GError **error) {
    Occasion occasion = {.settings = WORDS(rehearsal->tally.setting),
                         .slowdown = SLOWDOWN,
                         .is_counted = true,
                         .is_unchecked = true};
    return runner_run(rehearsal->workshop->project->runner, occasion, NULL, error);
}

static void read_profile(unsigned index, void *data) {
    const Rehearsal *rehearsal = data;
    const Project *project = rehearsal->workshop->project;
    const Unit *unit = project->units->pdata[index];
    g_autoptr(GBytes) counters = tally_take(&rehearsal->tally, unit);
    GTree *profile = counters ? prober_read_profile(project->prober, unit, counters) : NULL;
    rehearsal->profiles->pdata[index] = profile ? profile : profile_new();
}

static bool has_counted(const Rehearsal *rehearsal) {
    bool any = false;
    for (unsigned i = 0; i < rehearsal->tally.units->len; i++) {
        g_autoptr(GBytes) counters =
            tally_take(&rehearsal->tally, rehearsal->tally.units->pdata[i]);
        any |= counters != NULL;
    }
    return any;
}

static bool has_profile(const GPtrArray *profiles) {
    for (unsigned i = 0; i < profiles->len; i++)
        if (g_tree_nnodes(profiles->pdata[i]) > 0)
            return true;
    return false;
}

static bool is_all_whole(const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++)
        if (!((const Unit *)units->pdata[i])->job->target.is_whole)
            return false;
    return true;
}

static void find_short_cuts(const Rehearsal *rehearsal, const GPtrArray *counting) {
    Workshop *workshop = rehearsal->workshop;
    const Project *project = workshop->project;
    g_autoptr(GPtrArray) plain = make_program(workshop, NULL);
    const Piece *const *pieces = (const Piece *const *)plain->pdata;
    Hash counting_images = workshop_hash_images(workshop);
    workshop->swaps = true;
    workshop->swaps =
        workshop_install(workshop, pieces, NULL) && run(rehearsal, NULL) &&
        (!project->validator || runner_run(project->validator,
                                           (Occasion){.settings = WORDS(rehearsal->tally.setting),
                                                      .slowdown = SLOWDOWN,
                                                      .is_unchecked = true},
                                           NULL, NULL)) &&
        (!project->options->measure ||
         meter_command(project, rehearsal->tally.setting, 0, &(double){}, NULL)) &&
        !has_counted(rehearsal);
    /* A whole program has no object that an archive could hold back, and its plain link is slow. */
    bool is_whole = is_all_whole(project->units);
    Hash expected = is_whole ? counting_images : workshop_hash_images(workshop);
    workshop_forget(workshop);
    workshop->relinks = workshop->swaps;
    workshop->relinks =
        workshop->swaps &&
        workshop_build(workshop, is_whole ? (const Piece *const *)counting->pdata : pieces, NULL) &&
        workshop_hash_images(workshop) == expected;
    if (!workshop->relinks)
        workshop_forget(workshop);
}

GPtrArray *rehearse(Workshop *workshop, GError **error) {
    Project *project = workshop->project;
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(profile_free_if_any);
    bool can_count = false;
    for (unsigned i = 0; project->runner && i < project->units->len; i++)
        can_count |= tally_serves(project->units->pdata[i]);
    if (!can_count)
        return g_steal_pointer(&profiles);
    project_announce(project, "profiling");
    g_auto(Tally) tally = {.file = -1};
    if (!tally_open(&tally, project, error))
        return NULL;
    Rehearsal rehearsal = {workshop, tally, profiles};
    g_autoptr(Recipe) stock = starts_stock();
    g_autoptr(GPtrArray) pieces = make_program(workshop, stock);
    g_autoptr(GError) obstacle = NULL;
    if (pieces && workshop_build(workshop, (const Piece *const *)pieces->pdata, &obstacle) &&
        run(&rehearsal, &obstacle)) {
        g_ptr_array_set_size(profiles, (int)project->units->len);
        crew_run(project->prober->crew, profiles->len, read_profile, &rehearsal);
    }
    if (pieces && has_profile(profiles)) {
        profiles_share(profiles);
        find_short_cuts(&rehearsal, pieces);
    } else {
        g_debug("no profile: %s", obstacle ? obstacle->message : "nothing was counted");
        g_ptr_array_set_size(profiles, 0);
    }
    return g_steal_pointer(&profiles);
}

GPtrArray *rehearse_shapes(Workshop *workshop, const GPtrArray *recipes, GError **error) {
    g_auto(Tally) tally = {.file = -1};
    if (!tally_open(&tally, workshop->project, error))
        return NULL;
    g_autoptr(GPtrArray) pieces = pieces_make(workshop->pieces, recipes, FLAVOUR_SHAPES);
    if (!g_ptr_array_find(pieces, NULL, NULL) &&
        workshop_build(workshop, (const Piece *const *)pieces->pdata, NULL))
        run(&(Rehearsal){workshop, tally}, NULL);
    GPtrArray *stretches = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; i < recipes->len; i++) {
        GBytes *stretch = tally_take(&tally, tally.units->pdata[i]);
        g_ptr_array_add(stretches, stretch ? stretch : g_bytes_new(NULL, 0));
    }
    return stretches;
}
