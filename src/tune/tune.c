/* What every tuning run does first and last. */
#include "tune/tune.h"

#include "tune/program.h"
#include "tune/unitwise.h"

static char *find_shadow(const Project *project) {
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        g_autofree char *found = lock_locate_for(unit->source, unit->job->directory);
        if (found && !g_str_equal(found, project->options->lock_path))
            return g_steal_pointer(&found);
    }
    return NULL;
}

TuneResult *tune(const Options *options, const Method *method, GError **error) {
    Project *project = project_open(options, error);
    if (!project)
        return NULL;
    double start = project->start;
    GTree *images = options->is_unitwise && options->objective->of_object
                        ? g_tree_ref(project->images)
                        : tree_of_names_new(NULL);
    g_autoptr(TuneResult) result = g_new(TuneResult, 1);
    *result = (TuneResult){g_ptr_array_ref(project->units), g_tree_ref(project->handovers), images,
                           g_tree_ref(images), g_array_new(false, false, sizeof(Milestone))};
    bool done =
        (options->is_unitwise ? unitwise_tune : program_tune)(project, method, result, error);
    project->holds_result = done;
    result->shadowing_lock = find_shadow(project);
    result->reused = project->prober->reused;
    result->failures = project->prober->failures;
    /* Workers count towards the processor time only once they have ended. */
    project_close(project);
    result->seconds = clock_now() - start;
    result->cpu_seconds = clock_cpu();
    return done ? g_steal_pointer(&result) : NULL;
}
