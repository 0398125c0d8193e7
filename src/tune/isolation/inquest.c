/* Recipes are compiled as pieces, so a crash or a hang is known without a build. */
#include "tune/isolation/inquest.h"

#include "support/interrupt.h"

const char *const SYMPTOM_NAMES[] = {"none", "crash", "hang", "build", "check", "run"};
const char *const SYMPTOM_PHRASES[] = {"shows no fault",     "crashes the compiler",
                                       "hangs the compiler", "fails the build",
                                       "fails the check",    "changes what the run gives"};

Inquest *inquest_new(Project *project) {
    Inquest inquest = {project, pieces_new(project), g_new0(const Piece *, project->units->len)};
    return g_memdup2(&inquest, sizeof inquest);
}

void inquest_free(Inquest *inquest) {
    pieces_free(inquest->pieces);
    g_free((void *)inquest->supplied);
    g_free(inquest->message);
    g_free(inquest);
}

Symptom inquest_test(const Project *project, const char *phase, GError **error) {
    if (!build_check(project->build, phase, error))
        return SYMPTOM_CHECK;
    return project->runner && !runner_run(project->runner, (Occasion){phase}, NULL, error)
               ? SYMPTOM_RUN
               : SYMPTOM_NONE;
}

/* The back end's diagnostics are no fault: a replay compiles such a unit plainly. */
static Symptom find_failure(const Inquest *inquest, const GPtrArray *pieces, GError **error) {
    for (unsigned i = 0; i < pieces->len; i++) {
        if (pieces->pdata[i])
            continue;
        *error = g_error_copy(pieces_failure(inquest->pieces, inquest->project->units->pdata[i]));
        return (*error)->code == ERROR_TIMEOUT       ? SYMPTOM_HANG
               : (*error)->code == ERROR_DIAGNOSTICS ? SYMPTOM_NONE
                                                     : SYMPTOM_CRASH;
    }
    return SYMPTOM_NONE;
}

static bool put_in_place(const Inquest *inquest, const GPtrArray *recipes, const GPtrArray *pieces,
                         GError **error) {
    const Project *project = inquest->project;
    for (unsigned i = 0; i < pieces->len; i++) {
        const Unit *unit = project->units->pdata[i];
        const Piece *piece = recipes->pdata[i] ? pieces->pdata[i] : NULL;
        if (!pieces_offer(inquest->pieces, unit, pieces->pdata[i], error))
            return false;
        if (piece != inquest->supplied[i])
            build_forget_source(project->build, unit->source);
        inquest->supplied[i] = piece;
    }
    return build_run(project->build, PHASE_SUPPLY, error);
}

Symptom inquest_try(Inquest *inquest, const GPtrArray *recipes, bool builds, GError **error) {
    const Project *project = inquest->project;
    project->options->watcher(&(Progress){"isolating the fault", ++inquest->trials});
    g_autoptr(GPtrArray) pieces = pieces_make(inquest->pieces, recipes, FLAVOUR_PLAIN);
    g_autoptr(GError) failure = NULL;
    Symptom symptom = find_failure(inquest, pieces, &failure);
    if (!failure && builds && build_is_in_place(project->build)) {
        symptom = put_in_place(inquest, recipes, pieces, &failure)
                      ? inquest_test(project, PHASE_SUPPLY, &failure)
                      : SYMPTOM_BUILD;
        if (failure && !g_error_matches(failure, HONE_ERROR, ERROR_COMMAND)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return SYMPTOM_NONE;
        }
    }
    g_free(inquest->message);
    inquest->message = g_strdup(failure ? failure->message : "");
    if (interrupt_pending())
        fail(error, ERROR_INTERRUPTED, "interrupted");
    return symptom;
}
