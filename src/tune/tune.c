/* The phases of a tuning run, and its budget. */
#include "tune/tune.h"

#include "support/interrupt.h"
#include "tune/confirm.h"
#include "tune/explain.h"
#include "tune/finalists.h"
#include "tune/hunt.h"

#include <signal.h>

/* With no budget given, the search gets the processor time of this many plain compiles of the
 * project, and the time of as many counted runs, within these bounds in seconds. */
static const double DEFAULT_COMPILES = 180;
static const double SHORTEST_DEFAULT = 2;
static const double LONGEST_DEFAULT = 600;

/* What the search leaves of the budget: the first build and check so many times over for each
 * trial, so many plain compiles to measure each finalist, and some seconds to spare. */
static const double TRIAL_BUILDS = 1.5;
static const double MEASURING_COMPILES = 2.5;
static const double SPARE_SECONDS = 0.15;

/* Under a run it also leaves so many runs, and this part of its time to weigh the steps found. */
static const double MEASURING_RUNS = 3;
static const double WEIGHING_SHARE = 0.05;

/* Stands in for a limit that was not given. */
static const double FOREVER = 1e9;
static const long COUNTLESS = 1L << 50;

typedef struct {
    Project *project;
    Judge judge;
    const Method *method;
    TuneResult *result;
    double weighing_seconds;
} Run;

void tune_result_free(TuneResult *result) {
    g_ptr_array_unref(result->units);
    g_tree_unref(result->handovers);
    g_tree_unref(result->baseline_images);
    g_tree_unref(result->images);
    g_array_unref(result->milestones);
    g_free(result->shadowing_lock);
    g_free(result);
}

static void score_baseline(unsigned index, void *data) {
    const Run *run = data;
    const Objective *objective = run->project->options->objective;
    Unit *unit = run->project->units->pdata[index];
    g_autofree char *path = g_strconcat(unit->bitcode, BASELINE_SUFFIX, NULL);
    g_autoptr(Object) object = objective->of_object ? object_read_all(path, NULL) : NULL;
    g_autoptr(Recipe) stock = starts_stock();
    if (object) {
        unit->functions = g_tree_ref(object->functions);
    } else if (objective->of_module) {
        unit->baseline = judge_recipe(&run->judge, unit, stock);
    } else if (run->judge.workload) {
        const Census *census = workload_standing(run->judge.workload);
        unit->baseline = census_of_unit(census, unit);
        unit->functions = g_tree_ref(census->functions->pdata[index]);
    }
}

static bool measure_baseline(Run *run, GError **error) {
    g_autoptr(Recipe) stock = starts_stock();
    const GPtrArray *units = run->project->units;
    if (!judge_open(&run->judge, run->project, stock, error))
        return false;
    crew_run(run->project->prober->crew, units->len, score_baseline, run);
    for (unsigned i = 0; i < units->len; i++)
        if (((const Unit *)units->pdata[i])->baseline == SCORE_FAILED)
            return fail(error, interrupt_pending() ? ERROR_INTERRUPTED : ERROR_FAILED,
                        "cannot score the baseline of %s",
                        ((const Unit *)units->pdata[i])->identity.source);
    return true;
}

static int compare_scores(const void *a, const void *b) {
    Score first = (*(Unit *const *)a)->baseline;
    Score second = (*(Unit *const *)b)->baseline;
    return (first < second) - (first > second);
}

static void look_for_shadow(const Run *run, const Unit *unit) {
    g_autofree char *found = lock_locate_for(unit->source, unit->job->directory);
    if (found && !run->result->shadowing_lock &&
        !g_str_equal(found, run->project->options->lock_path))
        run->result->shadowing_lock = g_steal_pointer(&found);
}

/* Chooses the budget if none was given, and returns the search's part of it. */
static Allowance plan_budget(Run *run) {
    const Project *project = run->project;
    const Options *options = project->options;
    double compile = 0;
    double longest = 0;
    unsigned trials = 1;
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        compile += unit->seconds / options->jobs;
        longest = MAX(longest, unit->seconds);
        trials = unit->locked ? 2 : trials;
    }
    double running = run->judge.workload ? workload_seconds(run->judge.workload) : 0;
    double building =
        build_is_in_place(project->build) ? TRIAL_BUILDS * build_seconds(project->build) : 0;
    double reserve = SPARE_SECONDS + trials * (building + MEASURING_RUNS * running +
                                               MEASURING_COMPILES * MAX(compile, longest));
    double *budget = &run->result->budget;
    *budget = options->budget;
    if (options->budget == 0 && options->probes == 0)
        *budget =
            ceil(clock_now() - project->start + reserve +
                 CLAMP(DEFAULT_COMPILES * (compile + running), SHORTEST_DEFAULT, LONGEST_DEFAULT));
    double deadline = project->start + (*budget > 0 ? *budget - reserve : FOREVER);
    run->weighing_seconds =
        run->judge.workload ? WEIGHING_SHARE * MAX(deadline - clock_now(), 0) : 0;
    return (Allowance){deadline - run->weighing_seconds,
                       options->probes ? options->probes : COUNTLESS};
}

static Progress search(Run *run) {
    const Project *project = run->project;
    const Options *options = project->options;
    Allowance allowance = plan_budget(run);
    g_autoptr(GPtrArray) largest_first = g_ptr_array_new();
    for (unsigned i = 0; i < project->units->len; i++)
        if (!run->judge.workload || ((Unit *)project->units->pdata[i])->baseline > 0)
            g_ptr_array_add(largest_first, project->units->pdata[i]);
    g_ptr_array_sort(largest_first, compare_scores);
    Hunt hunt = {project->prober,        &run->judge,      largest_first,
                 &options->bounds,       run->method,      options->seed,
                 options->jobs,          options->watcher, project->start,
                 run->result->milestones};
    hunt.progress.deadline = run->result->budget > 0 ? project->start + run->result->budget : 0;
    g_mutex_init(&hunt.mutex);
    project->prober->deadline = allowance.deadline;
    hunt_run(&hunt, allowance);
    project->prober->deadline = G_MAXDOUBLE;
    g_mutex_clear(&hunt.mutex);
    run->result->probes = hunt.progress.probes;
    run->result->reused = project->prober->reused;
    run->result->failures = project->prober->failures;
    /* Ctrl-C asks for the best so far. Other signals come from something that will not wait. */
    run->result->interrupted = interrupt_pending() == SIGINT;
    if (run->result->interrupted)
        interrupt_clear();
    return hunt.progress;
}

/* `hone explain` cannot run the program, so it gets its scores from the store. */
static void weigh_steps(const Run *run) {
    const GPtrArray *units = run->project->units;
    run->project->prober->deadline = clock_now() + run->weighing_seconds;
    for (unsigned i = 0; run->judge.workload && !run->result->interrupted && i < units->len; i++)
        if (((const Unit *)units->pdata[i])->found.text)
            explain_in_advance(&run->judge, units->pdata[i]);
    run->project->prober->deadline = G_MAXDOUBLE;
}

static bool run_phases(Run *run, GError **error) {
    Project *project = run->project;
    if (!measure_baseline(run, error))
        return false;
    Confirmation confirmation = {project, run->judge.workload, run->result, search(run)};
    confirmation.progress.activity = run->result->interrupted
                                         ? "checking the best so far (Ctrl-C again to give up)"
                                         : "building and checking";
    project->options->watcher(&confirmation.progress);
    if (!finalists_measure(&run->judge, project->units, project->journal, error)) {
        if (run->judge.workload)
            build_discard(project->build);
        return false;
    }
    weigh_steps(run);
    if (!confirm(&confirmation, error))
        return false;
    for (unsigned i = 0; i < project->units->len; i++)
        look_for_shadow(run, project->units->pdata[i]);
    return true;
}

TuneResult *tune(const Options *options, const Method *method, GError **error) {
    Project *project = project_open(options, error);
    if (!project)
        return NULL;
    double start = project->start;
    GTree *images =
        options->objective->of_object ? g_tree_ref(project->images) : tree_of_names_new(NULL);
    g_autoptr(TuneResult) result = g_new(TuneResult, 1);
    *result = (TuneResult){g_ptr_array_ref(project->units), g_tree_ref(project->handovers), images,
                           g_tree_ref(images), g_array_new(false, false, sizeof(Milestone))};
    Run run = {project, .method = method, .result = result};
    bool done = run_phases(&run, error);
    judge_clear(&run.judge);
    /* Workers count towards the processor time only once they have ended. */
    project_close(project);
    result->seconds = clock_now() - start;
    result->cpu_seconds = clock_cpu();
    return done ? g_steal_pointer(&result) : NULL;
}
