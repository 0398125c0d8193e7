/* The phases, and their shares of the budget. */
#include "tune/unitwise.h"

#include "support/interrupt.h"
#include "tune/budget.h"
#include "tune/confirm.h"
#include "tune/explain.h"
#include "tune/finalists.h"
#include "tune/retune.h"

#include <signal.h>

/* With no budget given, the search gets the processor time of this many plain compiles of the
 * project, and the time of as many counted runs. */
static const double DEFAULT_COMPILES = 180;

/* What the search leaves for each trial: so many plain compiles to measure each finalist. */
static const double MEASURING_COMPILES = 2.5;

/* Under a run it also leaves so many runs, and this part of its time to weigh the steps found. */
static const double MEASURING_RUNS = 3;
static const double WEIGHING_SHARE = 0.05;

static void score_baseline(unsigned index, void *data) {
    const Pursuit *pursuit = data;
    const Objective *objective = pursuit->project->options->objective;
    Unit *unit = pursuit->project->units->pdata[index];
    g_autofree char *path = g_strconcat(unit->bitcode, BASELINE_SUFFIX, NULL);
    g_autoptr(Object) object = objective->of_object ? object_read_all(path, NULL) : NULL;
    g_autoptr(Recipe) stock = starts_stock();
    if (object) {
        unit->functions = g_tree_ref(object->functions);
    } else if (objective->of_module) {
        unit->baseline = judge_recipe(&pursuit->judge, unit, stock);
    } else if (pursuit->judge.workload) {
        const Census *census = workload_standing(pursuit->judge.workload);
        unit->baseline = census_of_unit(census, unit);
        unit->functions = g_tree_ref(census->functions->pdata[index]);
    }
}

bool unitwise_open(Pursuit *pursuit, GError **error) {
    g_autoptr(Recipe) stock = starts_stock();
    const GPtrArray *units = pursuit->project->units;
    if (!judge_open(&pursuit->judge, pursuit->project, stock, error))
        return false;
    crew_run(pursuit->project->prober->crew, units->len, score_baseline, pursuit);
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

Progress unitwise_search(const Pursuit *pursuit, Allowance allowance) {
    const Project *project = pursuit->project;
    const Options *options = project->options;
    g_autoptr(GPtrArray) largest_first = g_ptr_array_new();
    for (unsigned i = 0; i < project->units->len; i++)
        if (!pursuit->judge.workload || ((Unit *)project->units->pdata[i])->baseline > 0)
            g_ptr_array_add(largest_first, project->units->pdata[i]);
    g_ptr_array_sort(largest_first, compare_scores);
    Hunt hunt = {project->prober, &pursuit->judge,     largest_first,     &options->bounds,
                 pursuit->method, options->seed,       options->jobs,     options->watcher,
                 project->start,  pursuit->milestones, options->knowledge};
    hunt.progress.deadline = pursuit->deadline;
    g_mutex_init(&hunt.mutex);
    project->prober->deadline = allowance.deadline;
    hunt_run(&hunt, allowance);
    project->prober->deadline = G_MAXDOUBLE;
    g_mutex_clear(&hunt.mutex);
    return hunt.progress;
}

/* `share` is the part of the code that is to be searched. */
static Allowance plan_budget(const Pursuit *pursuit, double share, double *budget) {
    const Project *project = pursuit->project;
    double compile = 0;
    double longest = 0;
    unsigned trials = 1;
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        compile += unit->seconds / project->options->jobs;
        longest = MAX(longest, unit->seconds);
        trials = unit->locked ? 2 : trials;
    }
    double running = pursuit->judge.workload ? workload_seconds(pursuit->judge.workload) : 0;
    double trial = budget_for_trial(project) + MEASURING_RUNS * running +
                   MEASURING_COMPILES * MAX(compile, longest);
    return budget_plan(project, trials * trial, DEFAULT_COMPILES * (compile + running), share,
                       budget);
}

/* `hone explain` cannot run the program, so it gets its scores from the store. */
static void weigh_steps(const Pursuit *pursuit, double seconds) {
    const GPtrArray *units = pursuit->project->units;
    pursuit->project->prober->deadline = clock_now() + seconds;
    for (unsigned i = 0; i < units->len; i++)
        if (((const Unit *)units->pdata[i])->found.text)
            explain_in_advance(&pursuit->judge, units->pdata[i]);
    pursuit->project->prober->deadline = G_MAXDOUBLE;
}

static bool run_phases(Pursuit *pursuit, TuneResult *result, GError **error) {
    Project *project = pursuit->project;
    if (!unitwise_open(pursuit, error))
        return false;
    bool has_run = pursuit->judge.workload != NULL;
    double share = retune_plan(project);
    result->is_partial = share < 1;
    Allowance allowance = plan_budget(pursuit, share, &result->budget);
    double weighing = has_run ? WEIGHING_SHARE * MAX(allowance.deadline - clock_now(), 0) : 0;
    allowance.deadline -= weighing;
    pursuit->deadline = result->budget > 0 ? project->start + result->budget : 0;
    Confirmation confirmation = {project, result, unitwise_search(pursuit, allowance), has_run};
    result->probes = confirmation.progress.probes;
    /* Ctrl-C asks for the best so far. Other signals come from something that will not wait. */
    result->interrupted = interrupt_pending() == SIGINT;
    if (result->interrupted)
        interrupt_clear();
    confirmation.progress.activity = result->interrupted
                                         ? "checking the best so far (Ctrl-C again to give up)"
                                         : "building and checking";
    project->options->watcher(&confirmation.progress);
    if (!finalists_measure(&pursuit->judge, project->units, project->journal, error)) {
        if (has_run)
            build_discard(project->build);
        return false;
    }
    if (has_run && !result->interrupted)
        weigh_steps(pursuit, weighing);
    return confirm(&confirmation, error) && retune_remember(project, error);
}

bool unitwise_tune(Project *project, const Method *method, TuneResult *result, GError **error) {
    Pursuit pursuit = {project, method, result->milestones};
    bool done = run_phases(&pursuit, result, error);
    judge_clear(&pursuit.judge);
    return done;
}
