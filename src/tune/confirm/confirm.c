/* A trial builds with some finalists and runs the check. When one fails, its newcomers are halved
 * and tried again on top of what has passed, until the recipes at fault are alone. The lock's own
 * recipes go first, so that new ones must beat them on the linked image too. */
#include "tune/confirm/confirm.h"

#include "recipe/lock_profiles.h"
#include "support/files.h"
#include "tune/confirm/finalists.h"
#include "tune/isolation/autopsy.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Of a budget, for finding out why recipes failed. It comes on top. */
static const double AUTOPSY_SHARE = 0.25;
enum { MOST_AUTOPSIES = 3 };

/* The setbacks that are no fault. */
static const char NOT_REPLAYED[] = "the build did not make the object that was measured";
static const char GROWN[] = "a linked image grew with its recipe";

typedef struct {
    Confirmation *confirmation;
    GPtrArray *units;
    const Finalist **trying; /* For each unit: what the trial under way gives it. */
    const Finalist **built;  /* For each unit: what its object was made with. */
    bool has_built;
    bool is_current; /* The build in place is that of every unit's `shipped`. */
} Trials;

static bool is_superseded(const Entry *entry, const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++) {
        const Identity *unit = &((const Unit *)units->pdata[i])->identity;
        const Identity *old = &entry->identity;
        if (g_str_equal(old->source, unit->source) && g_str_equal(old->target, unit->target) &&
            (old->flags == unit->flags || old->code == unit->code) && !entry->other_llvm)
            return true;
    }
    return false;
}

static void add_entry(Lock *lock, const Trials *trials, unsigned index) {
    const Unit *unit = trials->units->pdata[index];
    const Finalist *finalist = trials->trying[index];
    g_autofree char *goal = goal_format(&trials->confirmation->project->options->goal);
    lock_add(lock,
             &(Entry){unit->identity, goal, unit->baseline,
                      finalist ? finalist->score : unit->baseline, finalist ? finalist->text : ""});
}

static Lock *compose_lock(const Trials *trials) {
    const Lock *old = trials->confirmation->project->lock;
    g_autoptr(Lock) lock = lock_new(old->path);
    for (unsigned i = 0; i < old->entries->len; i++)
        if (!is_superseded(old->entries->pdata[i], trials->units))
            lock_add(lock, old->entries->pdata[i]);
    for (unsigned i = 0; i < trials->units->len; i++)
        if (trials->trying[i])
            add_entry(lock, trials, i);
    /* Without an entry of its own, a unit would borrow one for its source under other flags. */
    for (unsigned i = 0; i < trials->units->len; i++)
        if (!trials->trying[i] && lock_find(lock, &((Unit *)trials->units->pdata[i])->identity))
            add_entry(lock, trials, i);
    return g_steal_pointer(&lock);
}

static void try_what_is_shipped(const Trials *trials) {
    for (unsigned i = 0; i < trials->units->len; i++)
        trials->trying[i] = ((Unit *)trials->units->pdata[i])->shipped;
}

static bool rebuild(Trials *trials, GError **error) {
    Confirmation *confirmation = trials->confirmation;
    g_autoptr(Lock) lock = compose_lock(trials);
    g_autofree char *text = lock_format(lock);
    g_autofree char *path = g_build_filename(confirmation->project->journal, TRIAL_LOCK, NULL);
    if (!g_file_set_contents(path, text, -1, error))
        return false;
    if (!trials->has_built)
        build_forget_all(confirmation->project->build);
    for (unsigned i = 0; i < trials->units->len; i++) {
        if (trials->trying[i] != trials->built[i])
            build_forget_source(confirmation->project->build,
                                ((Unit *)trials->units->pdata[i])->source);
        trials->built[i] = trials->trying[i];
    }
    trials->has_built = true;
    trials->is_current = false;
    return build_run(confirmation->project->build, PHASE_TRIAL, error);
}

/* No image may be larger than its baseline, nor all together larger than they have been. */
static bool images_have_grown(const TuneResult *result, GTree *images) {
    int64_t growth = 0;
    FOR_EACH_NODE (node, images) {
        uint64_t size = *(uint64_t *)g_tree_node_value(node);
        const uint64_t *baseline = g_tree_lookup(result->baseline_images, g_tree_node_key(node));
        const uint64_t *best = g_tree_lookup(result->images, g_tree_node_key(node));
        if (baseline && size > *baseline)
            return true;
        growth += best ? (int64_t)size - (int64_t)*best : 0;
    }
    return growth > 0;
}

static bool was_replayed(const Confirmation *confirmation, const Unit *unit,
                         const Finalist *finalist) {
    for (unsigned i = 0; i < confirmation->project->replays->len; i++) {
        const Note *note = &g_array_index(confirmation->project->replays, Note, i);
        if (note->flags == unit->identity.flags && note->code == unit->identity.code &&
            note->size == finalist->size)
            return true;
    }
    return false;
}

/* Why the trial failed, or NULL. If *error is set too, tuning cannot go on. */
static const char *run_trial(Trials *trials, const unsigned *newcomers, unsigned count,
                             GError **error) {
    Confirmation *confirmation = trials->confirmation;
    g_autoptr(GError) failure = NULL;
    for (unsigned i = 0; i < count; i++)
        trials->built[newcomers[i]] = NULL;
    g_array_set_size(confirmation->project->replays, 0);
    confirmation->project->options->watcher(&confirmation->progress);
    const char *fault = rebuild(trials, &failure) ? NULL : "the build failed with its recipe";
    for (unsigned i = 0; !fault && i < count; i++)
        if (!was_replayed(confirmation, trials->units->pdata[newcomers[i]],
                          trials->trying[newcomers[i]]))
            fault = NOT_REPLAYED;
    Symptom symptom =
        fault ? SYMPTOM_NONE : inquest_test(confirmation->project, PHASE_TRIAL, &failure);
    if (symptom != SYMPTOM_NONE)
        fault = symptom == SYMPTOM_CHECK ? "the check failed with its recipe"
                                         : "the run differed with its recipe";
    g_autoptr(GTree) images = g_tree_nnodes(confirmation->result->baseline_images) > 0
                                  ? build_measure_images(confirmation->project->build)
                                  : tree_of_names_new(NULL);
    if (!fault && images_have_grown(confirmation->result, images))
        fault = GROWN;
    if (!fault) {
        g_tree_unref(confirmation->result->images);
        confirmation->result->images = g_steal_pointer(&images);
        trials->is_current = true;
    }
    if (failure)
        g_debug("%s", failure->message);
    if (failure && !g_error_matches(failure, HONE_ERROR, ERROR_COMMAND))
        g_propagate_error(error, g_steal_pointer(&failure));
    return fault;
}

static const Finalist *finalist_of(const Unit *unit, bool is_new) {
    const Finalist *finalist = is_new ? &unit->found : &unit->kept;
    return finalist->text ? finalist : NULL;
}

static bool admit(Trials *trials, const unsigned *newcomers, unsigned count, bool is_new,
                  GError **error) {
    if (count == 0)
        return true;
    try_what_is_shipped(trials);
    for (unsigned i = 0; i < count; i++)
        trials->trying[newcomers[i]] = finalist_of(trials->units->pdata[newcomers[i]], is_new);
    g_autoptr(GError) failure = NULL;
    const char *fault = build_is_in_place(trials->confirmation->project->build)
                            ? run_trial(trials, newcomers, count, &failure)
                            : NULL;
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (fault && count > 1) {
        trials->confirmation->progress.activity = "finding the recipes at fault";
        return admit(trials, newcomers, count / 2, is_new, error) &&
               admit(trials, newcomers + count / 2, count - count / 2, is_new, error);
    }
    for (unsigned i = 0; i < count; i++) {
        Unit *unit = trials->units->pdata[newcomers[i]];
        if (fault && fault != GROWN && fault != NOT_REPLAYED)
            recipe_replace(&unit->failed,
                           recipe_parse(trials->trying[newcomers[i]]->text, "recipe", 1, NULL));
        unit->shipped = fault ? unit->shipped : trials->trying[newcomers[i]];
        unit->setback = fault ? fault : is_new ? NULL : unit->setback;
    }
    return true;
}

static bool admit_all(Trials *trials, bool is_new, GError **error) {
    g_autofree unsigned *newcomers = g_new(unsigned, trials->units->len);
    unsigned count = 0;
    for (unsigned i = 0; i < trials->units->len; i++)
        if (finalist_of(trials->units->pdata[i], is_new))
            newcomers[count++] = i;
    return admit(trials, newcomers, count, is_new, error);
}

/* A recipe without the step at fault is a newcomer like any other. */
static bool investigate(Trials *trials, GError **error) {
    const Confirmation *confirmation = trials->confirmation;
    Project *project = confirmation->project;
    double budget = confirmation->result->budget;
    double deadline =
        project->options->budget > 0 ? clock_now() + AUTOPSY_SHARE * budget : G_MAXDOUBLE;
    for (unsigned i = 0, count = 0; i < trials->units->len && count < MOST_AUTOPSIES; i++) {
        Unit *unit = trials->units->pdata[i];
        if (!unit->failed || clock_now() > deadline || confirmation->result->interrupted)
            continue;
        count++;
        trials->has_built = trials->is_current = false;
        trials->confirmation->is_disturbed = true;
        g_autoptr(Recipe) repaired = NULL;
        if (!autopsy(project, unit, deadline, &repaired, error))
            return false;
        if (!repaired || !confirmation->judge || unit->shipped == &unit->found)
            continue;
        finalists_replace(confirmation->judge, trials->units, unit, repaired, project->journal);
        if (unit->found.text && !admit(trials, &i, 1, true, error))
            return false;
        if (unit->shipped == &unit->found)
            unit->setback = "without the step at fault";
    }
    return true;
}

/* The lock is dated before the trials, or make would take their objects for stale. */
static bool write_lock(const Trials *trials, struct timespec date, GError **error) {
    const char *path = trials->confirmation->project->options->lock_path;
    try_what_is_shipped(trials);
    g_autoptr(Lock) lock = compose_lock(trials);
    if (!lock_save_profiles(lock, error))
        return false;
    g_autofree char *text = lock_format(lock);
    g_autofree char *present = NULL;
    if (g_file_get_contents(path, &present, NULL, NULL) && g_str_equal(present, text))
        return true;
    g_autofree char *real = realpath(path, NULL);
    if (!g_file_set_contents(real ? real : path, text, -1, error))
        return false;
    utimensat(AT_FDCWD, path, (struct timespec[]){date, date}, 0);
    lock_sweep_profiles(lock);
    return true;
}

/* Dependency files name the lock, and make remakes whatever depends on a missing file. */
static bool ensure_lock(const char *path, GError **error) {
    g_autoptr(Lock) empty = lock_new(path);
    g_autofree char *text = lock_format(empty);
    return g_file_test(path, G_FILE_TEST_EXISTS) || g_file_set_contents(path, text, -1, error);
}

static bool is_all_shipped(const Trials *trials) {
    for (unsigned i = 0; i < trials->units->len; i++) {
        const Unit *unit = trials->units->pdata[i];
        if (unit->found.text && !unit->shipped)
            return false;
    }
    return true;
}

static bool reconsider(Trials *trials, GError **error) {
    const Confirmation *confirmation = trials->confirmation;
    while (!is_all_shipped(trials)) {
        trials->has_built = trials->is_current = false;
        if (!confirmation->reconsider(confirmation->data, error) || !admit_all(trials, true, error))
            return false;
    }
    return true;
}

bool confirm(Confirmation *confirmation, GError **error) {
    GPtrArray *units = confirmation->result->units;
    g_autofree const Finalist **trying = g_new0(const Finalist *, units->len);
    g_autofree const Finalist **built = g_new0(const Finalist *, units->len);
    Trials trials = {confirmation, units, trying, built};
    bool has_lock = ensure_lock(confirmation->project->options->lock_path, error);
    struct timespec date;
    clock_gettime(CLOCK_REALTIME_COARSE, &date);

    /* Until all the old recipes have been tried, the lock may hold more than has passed. */
    bool has_old = has_lock && admit_all(&trials, false, error);
    bool done = has_old && admit_all(&trials, true, error);
    if (confirmation->reconsider)
        has_old = done = done && reconsider(&trials, error);
    done = done && investigate(&trials, error);
    if (has_old && !write_lock(&trials, date, done ? error : NULL))
        done = false;
    if (done && !trials.is_current && build_is_in_place(confirmation->project->build))
        done = rebuild(&trials, error);
    if (!done && (trials.has_built || confirmation->is_disturbed))
        build_discard(confirmation->project->build);
    return done;
}
