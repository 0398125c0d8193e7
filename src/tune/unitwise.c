/* Searches the units, measures their finalists with clang, and confirms those in the build. */
#include "tune/unitwise.h"

#include "support/interrupt.h"
#include "tune/confirm/confirm.h"
#include "tune/confirm/finalists.h"
#include "tune/hunt/budget.h"
#include "tune/hunt/explain.h"
#include "tune/hunt/remote.h"
#include "tune/hunt/retune.h"
#include "tune/hunt/twins.h"

#include <signal.h>

/* With no budget given, the search gets the processor time of this many plain compiles of the
 * project, and the time of as many counted runs. */
static const double DEFAULT_COMPILES = 180;

/* What the search leaves for each trial: so many plain compiles to measure each finalist. */
static const double MEASURING_COMPILES = 2;

/* Under a run it also leaves so many runs, and this part of its time to weigh the steps found. */
static const double MEASURING_RUNS = 3;
static const double WEIGHING_SHARE = 0.05;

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
    if (!pursuit_open(pursuit, error))
        return false;
    bool has_run = pursuit->judge.workload != NULL;
    double share = retune_plan(project);
    result->is_partial = share < 1;
    const Options *options = project->options;
    if (options->objective->of_object && !options->bounds.pool.letters)
        share *= twins_find(project->units);
    Allowance allowance = plan_budget(pursuit, share, &result->budget);
    double weighing = has_run ? WEIGHING_SHARE * MAX(allowance.deadline - clock_now(), 0) : 0;
    allowance.deadline -= weighing;
    /* Each job of a cluster chooses its own budget. */
    double compiles = options->budget == 0 && options->probes == 0 ? share * DEFAULT_COMPILES : 0;
    result->budget = options->cluster.port ? options->budget : result->budget;
    pursuit->deadline = result->budget > 0 ? project->start + result->budget : 0;
    Confirmation confirmation = {project, result, .is_disturbed = has_run,
                                 .judge = has_run ? NULL : &pursuit->judge};
    if (!options->cluster.port)
        confirmation.progress = pursuit_search(pursuit, allowance);
    else if (!remote_search(pursuit, allowance, compiles, &confirmation.progress, error))
        return false;
    twins_inherit(project->units);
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
    if (!confirm(&confirmation, error))
        return false;
    retune_remember(project);
    return true;
}

bool unitwise_tune(Project *project, const Method *method, TuneResult *result, GError **error) {
    Pursuit pursuit = {project, method, result->milestones};
    bool done = run_phases(&pursuit, result, error);
    judge_clear(&pursuit.judge);
    return done;
}
