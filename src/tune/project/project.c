/* Runs the build with the drivers recording, and makes units of what they report. */
#include "tune/project/project.h"

#include "recipe/adapt.h"
#include "recipe/constraints.h"
#include "support/interrupt.h"
#include "support/process.h"
#include "toolchain/compdb.h"
#include "toolchain/reasons.h"

/* For numbers in a run's output, where flags let sums be regrouped. It suits `float`. */
static const double USUAL_TOLERANCE = 1e-5;

static const char THREADS[] = "pthread_create thrd_create clone __kmpc_* GOMP_* _ZNSt6thread*";

void project_announce(const Project *project, const char *activity) {
    project->options->watcher(&(Progress){activity});
}

static void count_handover(const Project *project, const char *reason) {
    unsigned count = GPOINTER_TO_UINT(g_tree_lookup(project->handovers, reason));
    g_tree_insert(project->handovers, g_strdup(reason), GUINT_TO_POINTER(count + 1));
}

static void listen_to_drivers(const Note *note, void *data) {
    Project *project = data;
    Unit *unit = note->kind == NOTE_UNIT ? unit_new(note, project->options->lock_path) : NULL;
    if (unit)
        g_ptr_array_add(project->units, unit);
    if (note->kind == NOTE_HANDOVER && project->is_recording &&
        !g_str_equal(note->text, REASON_NO_SOURCE))
        count_handover(project, note->text);
    if (note->kind == NOTE_REPLAY)
        g_array_append_vals(project->replays,
                            &(Note){.size = note->size, .flags = note->flags, .code = note->code},
                            1);
}

/* Every recipe is parsed now, so that a faulty lock stops the run before it has changed anything.
 */
static bool read_lock(Project *project, GError **error) {
    const char *path = project->options->lock_path;
    project->lock =
        g_file_test(path, G_FILE_TEST_EXISTS) ? lock_read(path, NULL, error) : lock_new(path);
    for (unsigned i = 0; project->lock && i < project->lock->entries->len; i++) {
        const Entry *entry = project->lock->entries->pdata[i];
        if (entry->other_llvm)
            continue;
        g_autoptr(Recipe) recipe = recipe_parse(entry->recipe, path, entry->line, error);
        if (!recipe)
            return false;
        if (project->options->bounds.pool.is_stock && *entry->recipe && !starts_is_stock(recipe))
            return fail(
                error, ERROR_USAGE,
                "%s holds recipes that flags cannot say; give pool 'flags' a --lock of its own",
                path);
    }
    return project->lock != NULL;
}

static bool open_journal(Project *project, GError **error) {
    g_autofree char *old = store_locate_scratch(project->store);
    g_autofree char *root = g_path_get_dirname(project->options->lock_path);
    leftovers_remove(old, root);
    return (project->journal = store_new_scratch(project->store, error)) &&
           (project->sentry = sentry_post(project->journal, error));
}

static bool prepare(Project *project, GError **error) {
    const Options *options = project->options;
    if (!read_lock(project, error) ||
        (options->database && !(project->database = compdb_read(options->database, error))) ||
        !(project->store = store_open(options->lock_path, error)) || !open_journal(project, error))
        return false;
    project->prober = prober_new(project->store, options->objective, options->jobs);
    project->build = build_new(&(BuildPlan){options->command, project->database, options->check,
                                            options->lock_path, project->journal, project->store,
                                            project->prober->crew, listen_to_drivers, project});
    return true;
}

static bool explain_no_units(const Project *project, GError **error) {
    g_autoptr(GString) reasons = g_string_new(NULL);
    FOR_EACH_NODE (node, project->handovers)
        if (!g_str_equal(g_tree_node_key(node), REASON_QUERY) &&
            !g_str_equal(g_tree_node_key(node), REASON_PROBE))
            g_string_append_printf(reasons, "\n  %u: %s", GPOINTER_TO_UINT(g_tree_node_value(node)),
                                   (const char *)g_tree_node_key(node));
    if (reasons->len)
        return fail(error, ERROR_FAILED,
                    "nothing to tune: every compile was handed to clang untouched%s", reasons->str);
    if (project->database)
        return fail(error, ERROR_FAILED, "nothing to tune: %s lists no C, C++ or Fortran compile",
                    project->options->database);
    return fail(error, ERROR_FAILED,
                "nothing to tune: the build compiled nothing through hone's drivers.\n"
                "  If it was already up to date, clean it first (make clean).\n"
                "  If it names its own compiler, override that (-- make CC=hone-cc CXX=hone-c++).\n"
                "  If it was configured for another compiler, configure it again with CC=hone-cc "
                "CXX=hone-c++, or use -p with its compile_commands.json.");
}

static bool record(Project *project, GError **error) {
    project_announce(project, "building the baseline");
    project->is_recording = true;
    if (!build_record(project->build, error))
        return false;
    project->is_recording = false;
    if (project->units->len == 0)
        return explain_no_units(project, error);
    g_autoptr(GTree) built = build_measure_images(project->build);
    project_announce(project, "checking the baseline");
    if (!build_check(project->build, PHASE_PLAIN, error)) {
        g_prefix_error(error, "on the baseline, before any tuning, ");
        return false;
    }
    /* Programs that only the check links are not the product, but a database links nothing. */
    project->images =
        project->database ? build_measure_images(project->build) : g_steal_pointer(&built);

    return true;
}

static void survey_unit(unsigned index, void *data) {
    const Project *project = data;
    Unit *unit = project->units->pdata[index];
    if (!prober_survey(project->prober, unit, NULL))
        return;
    const Entry *entry = lock_find(project->lock, &unit->identity);
    if (entry && *entry->recipe) {
        unit->locked = recipe_parse(entry->recipe, project->lock->path, entry->line, NULL);
        if (entry->identity.code != unit->identity.code) {
            recipe_adapt(unit->locked, unit->fingerprints);
            unit->former =
                unit_restore_entry(project->store, entry, project->lock->path, project->journal);
        }
        constraints_enforce(&project->options->bounds.rules, unit->locked);
        unit_guard(unit, unit->locked);
    }
}

static int compare_names(const void *a, const void *b) {
    return identity_compare(&(*(Unit *const *)a)->identity, &(*(Unit *const *)b)->identity);
}

/* Leaves each distinct unit once, by name. */
static bool survey(Project *project, GError **error) {
    GPtrArray *units = project->units;
    project_announce(project, "reading the units");
    crew_run(project->prober->crew, units->len, survey_unit, project);
    if (interrupt_pending())
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    g_ptr_array_sort(units, compare_names);
    for (unsigned i = units->len; i-- > 0;) {
        const Unit *unit = units->pdata[i];
        if (!unit->sites)
            count_handover(project, REASON_UNREADABLE);
        if (!unit->sites || (i > 0 && compare_names(&units->pdata[i], &units->pdata[i - 1]) == 0))
            g_ptr_array_remove_index(units, i);
        else if (!unit_save(unit, project->store, error))
            return false;
    }
    return units->len > 0 || explain_no_units(project, error);
}

static bool run_baseline(Project *project, GError **error) {
    const Options *options = project->options;
    RunPlan plan = {project->build,
                    options->runs,
                    options->outputs,
                    options->tolerance,
                    options->check != NULL,
                    goal_has(&options->goal, METER_TIME),
                    true};
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        if (isnan(plan.tolerance) && unit->reassociates)
            plan.tolerance = USUAL_TOLERANCE;
        for (const char *const *name = words_of(unit->imports); *name; name++)
            project->prober->is_threaded |= word_matches(*name, THREADS);
    }
    plan.tolerance = isnan(plan.tolerance) ? 0 : plan.tolerance;
    if (!options->runs)
        return true;
    project_announce(project, "running the baseline");
    if (!(project->runner = runner_new(&plan, error)))
        return false;
    plan.commands = options->validations;
    plan.needs_outputs = false;
    if (!options->validations || (project->validator = runner_new(&plan, error)))
        return true;
    g_prefix_error(error, "--validate: ");
    return false;
}

Project *project_open(const Options *options, GError **error) {
    g_autoptr(Project) project = g_new(Project, 1);
    *project = (Project){
        options, clock_now(), .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
        .handovers = tree_of_names_new(NULL), .replays = g_array_new(false, false, sizeof(Note))};
    if (!prepare(project, error) || !record(project, error) || !survey(project, error) ||
        !run_baseline(project, error))
        return NULL;
    for (unsigned i = 0; i < project->units->len; i++)
        ((Unit *)project->units->pdata[i])->number = i;
    return g_steal_pointer(&project);
}

void project_close(Project *project) {
    /* make would take the baseline's objects for the lock's. */
    if (project->build && project->lock->entries->len > 0 && !project->holds_result)
        build_discard(project->build);
    g_clear_pointer(&project->runner, runner_free);
    g_clear_pointer(&project->validator, runner_free);
    g_clear_pointer(&project->build, build_free);
    g_clear_pointer(&project->prober, prober_free);
    g_clear_pointer(&project->sentry, sentry_dismiss);
    g_clear_pointer(&project->journal, scratch_free);
    g_clear_pointer(&project->store, store_close);
    g_clear_pointer(&project->database, g_ptr_array_unref);
    g_clear_pointer(&project->lock, lock_free);
    g_clear_pointer(&project->images, g_tree_unref);
    g_ptr_array_unref(project->units);
    g_tree_unref(project->handovers);
    g_array_unref(project->replays);
    g_free(project);
}
