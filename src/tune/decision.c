/* A finalist must win on fresh runs, hold on other input, and pass in the user's own build. */
#include "tune/decision.h"

#include "support/interrupt.h"
#include "tune/confirm/confirm.h"
#include "tune/hunt/budget.h"
#include "tune/nests/nests.h"

#include <signal.h>

static bool explain_limits(const Course *course, GError **error) {
    const Goal *goal = &course->project->options->goal;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < goal->meter_count; i++) {
        const Figure *figure = &g_array_index(course->assessment->figures, Figure, i);
        if (goal->limits[figure->meter].text)
            g_string_append_printf(
                text, "\n  %s: the baseline has %.0f %s, and the closest candidate %.0f",
                goal->limits[figure->meter].text, figure->baseline, OBJECTIVES[figure->meter]->unit,
                figure->tuned);
    }
    return fail(error, ERROR_FAILED,
                "found no build that passes and is within the limits, so the lock is unchanged%s",
                text->str);
}

/* A step that the first Ctrl-C cuts short is taken again, more briefly. */
static bool was_cut_short(const Course *course) {
    return interrupt_pending() == SIGINT && !course->result->interrupted;
}

static bool judge(Course *course, Candidate *challenger, GError **error) {
    Assessment *assessment = course->assessment;
    course->arena->progress.activity = course->result->interrupted
                                           ? "confirming the best so far (Ctrl-C again to give up)"
                                           : "confirming on fresh runs";
    g_auto(Verdict) verdict =
        verdict_reach(course->arena, challenger, course->holder, course->verdict_rounds);
    if (was_cut_short(course))
        return course_goes_on(course, error) && judge(course, challenger, error);
    course->winner = verdict.winner;
    g_clear_pointer(&assessment->figures, g_array_unref);
    assessment->figures = g_steal_pointer(&verdict.figures);
    assessment->ending = course->winner == course->arena->baseline ? ENDING_NO_GAIN
                         : course->winner == course->holder        ? ENDING_KEPT
                                                                   : ENDING_GAIN;
    if (verdict.lacks_runs ||
        (assessment->ending == ENDING_NO_GAIN && course->result->probes == 0)) {
        assessment->ending = ENDING_NO_TIME;
        course->winner = arena_excess(course->arena, &course->arena->usual) == 0
                             ? course->arena->baseline
                             : NULL;
    }
    return course_goes_on(course, error);
}

static bool validate(Course *course, GError **error);

/* The winner is out. The lock's recipes, or `rest` if that is not NULL, may take its place. */
static bool replace_winner(Course *course, Candidate *rest, Ending ending, GError **error) {
    Assessment *assessment = course->assessment;
    course->winner->entrant.has_failed = true;
    course->arena->deadline = course_overtime(course);
    g_autoptr(GArray) figures = g_array_ref(assessment->figures);
    if (!judge(course, rest, error) || !validate(course, error))
        return false;
    if (course->winner && course->winner != course->arena->baseline)
        return true;
    assessment->ending = assessment->ending == ENDING_NO_TIME ? ENDING_NO_TIME : ending;
    g_array_unref(assessment->figures);
    assessment->figures = g_steal_pointer(&figures);
    return true;
}

static bool validate(Course *course, GError **error) {
    if (!course->project->validator || !course->winner || course->winner == course->arena->baseline)
        return true;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Arena) unseen = arena_new(course->workshop, course->project->validator, &failure);
    Candidate *winner = NULL;
    g_auto(Verdict) verdict = {};
    if (unseen) {
        unseen->progress = (Progress){"validating", .deadline = course->arena->progress.deadline};
        unseen->deadline = MAX(
            course->end,
            clock_now() + 3 * FEWEST_PAIRS * MAX(unseen->lap_seconds, course->arena->lap_seconds));
        winner = arena_enter(unseen, course->winner->recipes);
        verdict = verdict_reach(unseen, winner, NULL, course->validation_rounds);
    }
    if (was_cut_short(course))
        return course_goes_on(course, error) && validate(course, error);
    course->arena->trouble = unseen ? g_steal_pointer(&unseen->trouble) : g_steal_pointer(&failure);
    if (!course_goes_on(course, error))
        return false;
    g_clear_pointer(&course->assessment->validation, g_array_unref);
    if (!winner || winner->entrant.has_failed)
        return replace_winner(course, NULL, ENDING_MISBEHAVED, error);
    course->assessment->validation = g_steal_pointer(&verdict.figures);
    return !verdict.is_worse || arena_excess(course->arena, &course->arena->usual) > 0 ||
           replace_winner(course, NULL, ENDING_BIASED, error);
}

/* Every unit's entry carries the whole program's score for the first objective. */
static void nominate(const Course *course) {
    const Figure *figure = &g_array_index(course->assessment->figures, Figure, 0);
    for (unsigned i = 0; i < course->project->units->len; i++) {
        Unit *unit = course->project->units->pdata[i];
        const Recipe *recipe = course->winner->recipes->pdata[i];
        const Piece *piece = course->winner->pieces->pdata[i];
        finalist_clear(&unit->found);
        unit->baseline = figure->baseline;
        unit->shipped = NULL;
        if (recipe)
            unit->found = (Finalist){unit_format_recipe(unit, recipe, piece->applied.bodies),
                                     figure->tuned, piece->size};
    }
}

static void note_unshipped_nests(const Course *course) {
    for (unsigned i = 0; course->assessment->nests && i < course->assessment->nests->len; i++) {
        Record *record = course->assessment->nests->pdata[i];
        const Recipe *recipe = course->winner->recipes->pdata[record->unit->number];
        bool is_shipped = false;
        for (unsigned j = 0;
             recipe && course->assessment->ending == ENDING_GAIN && j < recipe->nests->len; j++)
            is_shipped |= variant_is_for(&g_array_index(recipe->nests, Variant, j),
                                         record->name.function, record->name.number);
        if (!is_shipped)
            record_leave(
                record, "its schedules did not make the whole program faster with the same output");
    }
}

/* What is left may be worth less than the baseline, or than the lock that it would replace. */
static bool reconsider(void *data, GError **error) {
    Course *course = data;
    const GPtrArray *units = course->project->units;
    workshop_forget(course->workshop);
    g_autoptr(GPtrArray) recipes = arena_new_recipes(course->arena);
    for (unsigned i = 0; i < units->len; i++)
        if (((const Unit *)units->pdata[i])->shipped)
            recipes->pdata[i] = recipe_copy(course->winner->recipes->pdata[i]);
    if (!replace_winner(course, arena_enter(course->arena, recipes), ENDING_SET_BACK, error))
        return false;
    if (course->assessment->ending == ENDING_NO_TIME)
        return fail(error, ERROR_FAILED,
                    "the best candidate failed in your build or check, and no time was left for "
                    "another; the lock is unchanged");
    if (!course->winner)
        return explain_limits(course, error);
    nominate(course);
    return true;
}

static bool decide(Course *course, GError **error) {
    g_autoptr(GPtrArray) finalists = g_steal_pointer(&course->assessment->standings.finalists);
    course->arena->deadline = course->end + budget_for_trial(course->project) / 4;
    for (unsigned i = 0; i == 0 || i < finalists->len; i++) {
        Candidate *challenger = finalists->len ? finalists->pdata[i] : NULL;
        if (!judge(course, challenger, error))
            return false;
        /* Only a limit earns another finalist a turn, or trying them all would find a gain by luck.
         */
        Values scores =
            challenger ? arena_scores(course->arena, challenger, 0) : course->arena->usual;
        if (arena_excess(course->arena, &scores) == 0)
            break;
    }
    return validate(course, error) && (course->winner || explain_limits(course, error));
}

bool decision_make(Course *course, GError **error) {
    Project *project = course->project;
    if (!decide(course, error))
        return false;
    nominate(course);
    course->assessment->compares_all = !project->runner || runner_compares_all(project->runner);
    if (course->assessment->ending == ENDING_NO_TIME) {
        build_discard(project->build);
        note_unshipped_nests(course);
        return !build_is_in_place(project->build) || build_run(project->build, NULL, error);
    }
    Confirmation confirmation = {
        project,    course->result, course->arena->progress, course->workshop->is_disturbed,
        reconsider, course};
    confirmation.progress.activity = "building and checking";
    course->workshop->is_disturbed = false;
    if (!confirm(&confirmation, error))
        return false;
    note_unshipped_nests(course);
    return true;
}
