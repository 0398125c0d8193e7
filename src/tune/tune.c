/* The phases of a tuning run, and its budget. */
#include "tune/tune.h"

#include "recipe/adapt.h"
#include "recipe/guards.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/process.h"
#include "toolchain/compdb.h"
#include "toolchain/reasons.h"
#include "tune/confirm.h"
#include "tune/finalists.h"
#include "tune/hunt.h"

/* With no budget given, the search gets the processor time of this many plain compiles of the
 * project, within these bounds in seconds. */
static const double DEFAULT_COMPILES = 180;
static const double SHORTEST_DEFAULT = 2;
static const double LONGEST_DEFAULT = 600;

/* What the search leaves of the budget: the first build and check so many times over for each
 * trial, so many plain compiles to measure each finalist, and some seconds to spare. */
static const double TRIAL_BUILDS = 1.5;
static const double MEASURING_COMPILES = 2.5;
static const double SPARE_SECONDS = 0.15;

/* Stands in for a limit that was not given. */
static const double FOREVER = 1e9;
static const long COUNTLESS = 1L << 50;

typedef struct {
    const TuneOptions *options;
    TuneResult *result;
    double start;
    Lock *lock;
    GPtrArray *database;
    Store *store;
    char *journal;
    Prober *prober;
    Build *build;
    GArray *replays;
    bool recording;
} Run;

static void run_clear(Run *run) {
    g_clear_pointer(&run->build, build_free);
    g_clear_pointer(&run->prober, prober_free);
    g_clear_pointer(&run->journal, scratch_free);
    g_clear_pointer(&run->store, store_close);
    g_clear_pointer(&run->database, g_ptr_array_unref);
    g_clear_pointer(&run->lock, lock_free);
    g_array_unref(run->replays);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

void tune_result_free(TuneResult *result) {
    g_ptr_array_unref(result->units);
    g_tree_unref(result->handovers);
    g_clear_pointer(&result->baseline_images, g_tree_unref);
    g_clear_pointer(&result->images, g_tree_unref);
    g_free(result->shadowing_lock);
    g_free(result);
}

static void announce(const Run *run, const char *activity) {
    run->options->watcher(&(Progress){activity});
}

static void count_handover(TuneResult *result, const char *reason) {
    unsigned count = GPOINTER_TO_UINT(g_tree_lookup(result->handovers, reason));
    g_tree_insert(result->handovers, g_strdup(reason), GUINT_TO_POINTER(count + 1));
}

static void listen_to_drivers(const Note *note, void *data) {
    Run *run = data;
    Unit *unit = note->kind == NOTE_UNIT ? unit_new(note, run->options->lock_path) : NULL;
    if (unit)
        g_ptr_array_add(run->result->units, unit);
    if (note->kind == NOTE_HANDOVER && run->recording && !g_str_equal(note->text, REASON_NO_SOURCE))
        count_handover(run->result, note->text);
    if (note->kind == NOTE_REPLAY)
        g_array_append_vals(
            run->replays, &(Note){.size = note->size, .flags = note->flags, .code = note->code}, 1);
}

/* Every recipe is parsed now, so that a faulty lock stops the run before it has changed anything.
 */
static bool read_lock(Run *run, GError **error) {
    const char *path = run->options->lock_path;
    run->lock =
        g_file_test(path, G_FILE_TEST_EXISTS) ? lock_read(path, NULL, error) : lock_new(path);
    for (unsigned i = 0; run->lock && i < run->lock->entries->len; i++) {
        const Entry *entry = run->lock->entries->pdata[i];
        g_autoptr(Recipe) recipe = recipe_parse(entry->recipe, path, entry->line, error);
        if (!recipe)
            return false;
    }
    return run->lock != NULL;
}

static bool prepare(Run *run, GError **error) {
    const TuneOptions *options = run->options;
    if (!read_lock(run, error) ||
        (options->database && !(run->database = compdb_read(options->database, error))) ||
        !(run->store = store_open(options->lock_path, error)) ||
        !(run->journal = store_new_scratch(run->store, error)))
        return false;
    run->prober = prober_new(run->store, options->objective, options->jobs);
    run->build = build_new(&(BuildPlan){options->command, run->database, options->check,
                                        options->lock_path, run->journal, run->store,
                                        run->prober->crew, listen_to_drivers, run});
    return true;
}

static bool explain_no_units(const Run *run, GError **error) {
    g_autoptr(GString) reasons = g_string_new(NULL);
    FOR_EACH_NODE (node, run->result->handovers)
        if (!g_str_equal(g_tree_node_key(node), REASON_QUERY) &&
            !g_str_equal(g_tree_node_key(node), REASON_PROBE))
            g_string_append_printf(reasons, "\n  %u: %s", GPOINTER_TO_UINT(g_tree_node_value(node)),
                                   (const char *)g_tree_node_key(node));
    if (reasons->len)
        return fail(error, ERROR_FAILED,
                    "nothing to tune: every compile was handed to clang untouched%s", reasons->str);
    if (run->database)
        return fail(error, ERROR_FAILED, "nothing to tune: %s lists no C or C++ compile",
                    run->options->database);
    return fail(error, ERROR_FAILED,
                "nothing to tune: the build compiled nothing through hone's drivers.\n"
                "  If it was already up to date, clean it first (make clean).\n"
                "  If it names its own compiler, override that (-- make CC=hone-cc CXX=hone-c++).\n"
                "  If it was configured for another compiler, configure it again with CC=hone-cc "
                "CXX=hone-c++, or use -p with its compile_commands.json.");
}

static bool record(Run *run, GError **error) {
    announce(run, "building the baseline");
    run->recording = true;
    if (!build_record(run->build, error))
        return false;
    run->recording = false;
    if (run->result->units->len == 0)
        return explain_no_units(run, error);
    g_autoptr(GTree) built = build_measure_images(run->build);
    announce(run, "checking the baseline");
    if (!build_check(run->build, PHASE_PLAIN, error)) {
        g_prefix_error(error, "on the baseline, before any tuning, ");
        return false;
    }
    /* Programs that only the check links are not the product, but a database links nothing. */
    run->result->baseline_images =
        run->database ? build_measure_images(run->build) : g_steal_pointer(&built);
    run->result->images = g_tree_ref(run->result->baseline_images);
    return true;
}

static void survey_unit(unsigned index, void *data) {
    const Run *run = data;
    Unit *unit = run->result->units->pdata[index];
    if (!prober_survey(run->prober, unit, NULL))
        return;
    const Entry *entry = lock_find(run->lock, &unit->identity);
    if (entry && *entry->recipe) {
        unit->locked = recipe_parse(entry->recipe, run->lock->path, entry->line, NULL);
        if (identity_compare(&entry->identity, &unit->identity) != 0)
            recipe_adapt(unit->locked, unit->fingerprints);
        if (unit->keeps_bounds)
            recipe_keep_bounds(unit->locked);
    }
}

static int compare_names(const void *a, const void *b) {
    return identity_compare(&(*(Unit *const *)a)->identity, &(*(Unit *const *)b)->identity);
}

static int compare_sizes(const void *a, const void *b) {
    Score first = (*(Unit *const *)a)->baseline;
    Score second = (*(Unit *const *)b)->baseline;
    return (first < second) - (first > second);
}

static void look_for_shadow(const Run *run, const Unit *unit) {
    g_autofree char *found = lock_locate_for(unit->source, unit->job->directory);
    if (found && !run->result->shadowing_lock && !g_str_equal(found, run->options->lock_path))
        run->result->shadowing_lock = g_steal_pointer(&found);
}

/* Leaves each distinct unit once, by name. */
static bool survey(Run *run, GError **error) {
    GPtrArray *units = run->result->units;
    announce(run, "reading the units");
    crew_run(run->prober->crew, units->len, survey_unit, run);
    if (interrupt_pending())
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    g_ptr_array_sort(units, compare_names);
    for (unsigned i = units->len; i-- > 0;) {
        const Unit *unit = units->pdata[i];
        if (!unit->sites)
            count_handover(run->result, REASON_UNREADABLE);
        if (!unit->sites || (i > 0 && compare_names(&units->pdata[i], &units->pdata[i - 1]) == 0))
            g_ptr_array_remove_index(units, i);
        else if (!unit_save(unit, run->store, error))
            return false;
    }
    return units->len > 0 || explain_no_units(run, error);
}

/* Chooses the budget if none was given, and returns the search's part of it. */
static Allowance plan_budget(const Run *run) {
    const TuneOptions *options = run->options;
    double compile = 0;
    double longest = 0;
    unsigned trials = 1;
    for (unsigned i = 0; i < run->result->units->len; i++) {
        const Unit *unit = run->result->units->pdata[i];
        compile += unit->seconds / options->jobs;
        longest = MAX(longest, unit->seconds);
        trials = unit->locked ? 2 : trials;
    }
    double building = build_is_in_place(run->build) ? TRIAL_BUILDS * build_seconds(run->build) : 0;
    double reserve =
        SPARE_SECONDS + trials * (building + MEASURING_COMPILES * MAX(compile, longest));
    run->result->budget = options->budget;
    if (options->budget == 0 && options->probes == 0)
        run->result->budget =
            ceil(clock_now() - run->start + reserve +
                 CLAMP(DEFAULT_COMPILES * compile, SHORTEST_DEFAULT, LONGEST_DEFAULT));
    return (Allowance){run->start +
                           (run->result->budget > 0 ? run->result->budget - reserve : FOREVER),
                       options->probes ? options->probes : COUNTLESS};
}

static Progress search(Run *run) {
    const TuneOptions *options = run->options;
    Allowance allowance = plan_budget(run);
    g_autoptr(GPtrArray) by_size = g_ptr_array_new();
    g_ptr_array_extend(by_size, run->result->units, NULL, NULL);
    g_ptr_array_sort(by_size, compare_sizes);
    Hunt hunt = {run->prober,   by_size,       options->pool,   options->method,
                 options->seed, options->jobs, options->watcher};
    hunt.progress.deadline = run->result->budget > 0 ? run->start + run->result->budget : 0;
    g_mutex_init(&hunt.mutex);
    run->prober->deadline = allowance.deadline;
    hunt_run(&hunt, allowance);
    run->prober->deadline = G_MAXDOUBLE;
    g_mutex_clear(&hunt.mutex);
    run->result->probes = hunt.progress.probes;
    run->result->reused = run->prober->reused;
    run->result->failures = run->prober->failures;
    /* Ctrl-C asks for the best so far. Other signals come from something that will not wait. */
    run->result->interrupted = interrupt_pending() == SIGINT;
    if (run->result->interrupted)
        interrupt_clear();
    return hunt.progress;
}

static bool run_phases(Run *run, GError **error) {
    if (!prepare(run, error) || !record(run, error) || !survey(run, error))
        return false;
    Confirmation confirmation = {run->options, run->result,  run->lock,  run->journal,
                                 run->build,   run->replays, search(run)};
    confirmation.progress.activity = run->result->interrupted
                                         ? "checking the best so far (Ctrl-C again to give up)"
                                         : "building and checking";
    run->options->watcher(&confirmation.progress);
    if (!finalists_measure(run->prober, run->result->units, run->journal, error) ||
        !confirm(&confirmation, error))
        return false;
    for (unsigned i = 0; i < run->result->units->len; i++)
        look_for_shadow(run, run->result->units->pdata[i]);
    return true;
}

TuneResult *tune(const TuneOptions *options, GError **error) {
    g_autoptr(TuneResult) result = g_new0(TuneResult, 1);
    result->units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
    result->handovers = tree_of_names_new(NULL);
    double start = clock_now();
    {
        /* Workers count towards the processor time only once they have ended. */
        g_auto(Run) run = {options, result, start,
                           .replays = g_array_new(false, false, sizeof(Note))};
        if (!run_phases(&run, error))
            return NULL;
    }
    result->seconds = clock_now() - start;
    result->cpu_seconds = clock_cpu();
    return g_steal_pointer(&result);
}
