/* A trial builds with some finalists and runs the check. When one fails, its newcomers are halved
 * and tried again on top of what has passed, until the recipes at fault are alone. The lock's own
 * recipes go first, so that new ones must beat them on the linked image too. */
#include "tune/confirm/confirm.h"

#include "support/files.h"
#include "tune/confirm/finalists.h"
#include "tune/confirm/locking.h"
#include "tune/isolation/autopsy.h"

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
    bool has_failed; /* Some trial has. */
    bool is_unsound; /* So has one with no newcomer, and so none of them shows anything. */
} Trials;

static void try_what_is_shipped(const Trials *trials) {
    for (unsigned i = 0; i < trials->units->len; i++)
        trials->trying[i] = ((Unit *)trials->units->pdata[i])->shipped;
}

static bool rebuild(Trials *trials, GError **error) {
    Confirmation *confirmation = trials->confirmation;
    g_autoptr(Lock) lock = locking_compose(confirmation->project, trials->trying);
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

/* Whether tuning cannot go on after it. */
static bool is_trouble(const GError *failure) {
    return failure && !g_error_matches(failure, HONE_ERROR, ERROR_COMMAND);
}

/* Why the trial failed, or NULL. *error may have more to say. */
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
    if (failure) {
        g_debug("%s", failure->message);
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return fault;
}

/* A failure is a recipe's only if the project still passes without it. */
static bool run_control(Trials *trials, GError **error) {
    try_what_is_shipped(trials);
    g_autoptr(GError) failure = NULL;
    const char *fault = run_trial(trials, NULL, 0, &failure);
    if (fault && is_trouble(failure))
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (fault)
        fail(error, ERROR_FAILED,
             "what passed before no longer does, so the lock is unchanged. Was the project edited "
             "meanwhile, or does the check not repeat?\n%s",
             failure ? failure->message : "A linked image has grown.");
    trials->is_unsound = fault != NULL;
    return !fault;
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
    if (is_trouble(failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (fault)
        trials->confirmation->progress.activity = "finding the recipes at fault";
    if (fault && !trials->has_failed && !run_control(trials, error))
        return false;
    trials->has_failed |= fault != NULL;
    if (fault && count > 1)
        return admit(trials, newcomers, count / 2, is_new, error) &&
               admit(trials, newcomers + count / 2, count - count / 2, is_new, error);
    for (unsigned i = 0; i < count; i++) {
        Unit *unit = trials->units->pdata[newcomers[i]];
        const Finalist *finalist = finalist_of(unit, is_new);
        if (fault && fault != GROWN && fault != NOT_REPLAYED)
            recipe_replace(&unit->failed, recipe_parse(finalist->text, "recipe", 1, NULL));
        unit->shipped = fault ? unit->shipped : finalist;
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
    bool has_lock = locking_ensure(confirmation->project->options->lock_path, error);
    struct timespec date;
    clock_gettime(CLOCK_REALTIME_COARSE, &date);

    /* Until all the old recipes have been tried, the lock may hold more than has passed. */
    bool has_old = has_lock && admit_all(&trials, false, error);
    bool done = has_old && admit_all(&trials, true, error);
    if (confirmation->reconsider)
        has_old = done = done && reconsider(&trials, error);
    done = done && investigate(&trials, error);
    if (done && trials.has_failed && !trials.is_current)
        done = run_control(&trials, error);
    try_what_is_shipped(&trials);
    if (has_old && !trials.is_unsound &&
        !locking_write(confirmation->project, trying, date, done ? error : NULL))
        done = false;
    if (done && !trials.is_current && build_is_in_place(confirmation->project->build))
        done = rebuild(&trials, error);
    if (!done && (trials.has_built || confirmation->is_disturbed))
        build_discard(confirmation->project->build);
    return done;
}
