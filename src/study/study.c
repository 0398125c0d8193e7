/* Opening and closing a study, and scoring whole programs. */
#include "study/study.h"

#include "recipe/strings.h"
#include "support/interrupt.h"

Study *study_open(const Options *options, GError **error) {
    g_autoptr(Project) project = project_open(options, error);
    if (!project)
        return NULL;
    project->prober->is_shipping = false;
    project->prober->units_held = project->units->len;
    g_autoptr(Recipe) bare = string_recipe(&(Sequence){});
    Judge judge;
    if (!judge_open(&judge, project, bare, error))
        return NULL;
    Study *study = g_new(Study, 1);
    *study = (Study){
        options,
        project,
        judge,
        g_ptr_array_new(),
        space_of_strings(&options->bounds, &((Unit *)project->units->pdata[0])->job->target),
        options->budget > 0 ? project->start + options->budget : G_MAXDOUBLE};
    g_mutex_init(&study->mutex);
    study->progress =
        (Progress){"scoring sequences", .deadline = options->budget > 0 ? study->deadline : 0};
    for (unsigned i = 0; i < project->units->len; i++)
        if (!judge.workload ||
            census_of_unit(workload_standing(judge.workload), project->units->pdata[i]) > 0)
            g_ptr_array_add(study->units, project->units->pdata[i]);
    project->prober->deadline = study->deadline;
    project = NULL;
    return study;
}

bool study_close(Study *study, bool restores, GError **error) {
    Project *project = study->project;
    bool done = true;
    const Workload *workload = study->judge.workload;
    if (build_is_in_place(project->build) &&
        ((workload && workload_is_in_place(workload)) || project->lock->entries->len)) {
        project_announce(project, "building again");
        build_discard(project->build);
        done = !restores || build_run(project->build, NULL, error);
    }
    judge_clear(&study->judge);
    project_close(project);
    g_ptr_array_unref(study->units);
    space_free(study->space);
    g_mutex_clear(&study->mutex);
    g_free(study);
    return done;
}

Score study_score(Study *study, const Sequence *string, Hash *trail) {
    Score total = judge_string(&study->judge, (Unit *const *)study->units->pdata, study->units->len,
                               string, trail);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&study->mutex);
    Progress *progress = &study->progress;
    progress->probes++;
    progress->best = progress->best > 0 ? MIN(progress->best, total) : total;
    study->options->watcher(progress);
    return total;
}

static Score score_stock(const Study *study) {
    g_autoptr(Recipe) stock = starts_stock();
    g_autofree const Recipe **recipes = g_new0(const Recipe *, study->project->units->len);
    Score total = 0;
    for (unsigned i = 0; i < study->units->len; i++) {
        const Unit *unit = study->units->pdata[i];
        recipes[unit->number] = stock;
        if (!study->judge.workload)
            total += study->options->objective->of_object
                         ? (Score)unit->size
                         : judge_recipe(&study->judge, unit, stock);
    }
    g_auto(Census) census = {};
    if (study->judge.workload)
        total = workload_count(study->judge.workload, recipes, &census, NULL) ? census.total
                                                                              : SCORE_FAILED;
    return total;
}

json_t *study_describe(Study *study) {
    const Options *options = study->options;
    Hash trail[SEQUENCE_CAPACITY + 1];
    Sequence reference;
    letters_read(REFERENCE_SEQUENCE, &reference, NULL);
    Score bare = study_score(study, &(Sequence){}, trail);
    Score fixed = study_score(study, &reference, trail);
    study->progress = (Progress){study->progress.activity, .baseline = fixed,
                                 .deadline = study->progress.deadline};
    const Workload *workload = study->judge.workload;
    return json_pack("{ss ss ss si so so so so}", "objective", options->objective->name, "unit",
                     options->objective->unit, "pool", options->bounds.pool.name, "length",
                     (int)options->bounds.length, "unoptimised", json_score(bare), "reference",
                     json_score(fixed), "baseline", json_score(score_stock(study)), "jit",
                     workload ? json_boolean(workload_is_hosted(workload)) : json_null());
}

bool study_must_stop(const Study *study) {
    return interrupt_pending() || clock_now() >= study->deadline;
}

bool study_check_time(const Study *study, GError **error) {
    return !study_must_stop(study) ||
           fail(error, interrupt_pending() ? ERROR_INTERRUPTED : ERROR_TIMEOUT,
                "%s; the store keeps what was scored, so the same command goes on from here",
                interrupt_pending() ? "interrupted" : "the budget is spent");
}

json_t *study_spell(const Study *study, const Sequence *string) {
    g_autofree char *text = string_format(string, &study->options->bounds.pool);
    return json_text(text);
}
