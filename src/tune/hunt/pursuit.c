/* The baseline of an objective that needs no run is the real object's, or the stock recipe's. */
#include "tune/hunt/pursuit.h"

#include "support/interrupt.h"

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

bool pursuit_open(Pursuit *pursuit, GError **error) {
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

GPtrArray *pursuit_list(const Pursuit *pursuit, long probes) {
    const GPtrArray *units = pursuit->project->units;
    GPtrArray *largest_first = g_ptr_array_new();
    for (unsigned i = 0; i < units->len; i++)
        if (!pursuit->judge.workload || ((Unit *)units->pdata[i])->baseline > 0)
            g_ptr_array_add(largest_first, units->pdata[i]);
    g_ptr_array_sort(largest_first, compare_scores);
    hunt_fill_purses(largest_first, probes);
    return largest_first;
}

Progress pursuit_hunt(const Pursuit *pursuit, GPtrArray *units, double deadline) {
    const Project *project = pursuit->project;
    const Options *options = project->options;
    Hunt hunt = {project->prober,     &pursuit->judge,   units,
                 &options->bounds,    pursuit->method,   options->seed,
                 options->jobs,       options->watcher,  project->start,
                 pursuit->milestones, options->knowledge};
    hunt.progress.deadline = pursuit->deadline;
    g_mutex_init(&hunt.mutex);
    project->prober->deadline = deadline;
    hunt_run(&hunt, deadline);
    project->prober->deadline = G_MAXDOUBLE;
    g_mutex_clear(&hunt.mutex);
    return hunt.progress;
}

Progress pursuit_search(const Pursuit *pursuit, Allowance allowance) {
    g_autoptr(GPtrArray) units = pursuit_list(pursuit, allowance.probes);
    return pursuit_hunt(pursuit, units, allowance.deadline);
}
