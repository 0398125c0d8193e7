/* The baseline, the search, and then the decision. */
#include "tune/program.h"

#include "support/interrupt.h"
#include "tune/decision.h"
#include "tune/nests/nests.h"
#include "tune/program/rehearsal.h"
#include "tune/program/seeds.h"

/* Parts of the search for the units alone: when their objective is the only one; when it is the
 * first, or the baseline breaks a limit; and otherwise. */
static const double ONLY_SHARE = 0.95;
static const double FIRST_SHARE = 0.5;
static const double OTHER_SHARE = 0.2;

/* For ranking passes on hot functions; in probes if there is no budget. */
static const double FUNCTIONS_SHARE = 0.03;
enum { FUNCTIONS_PROBES = 10 };

static bool search_units(Course *course, Allowance allowance, GError **error) {
    const Options *options = course->project->options;
    if (!options->objective && !options->bounds.pool.letters)
        return true;
    double share = options->bounds.pool.letters || options->goal.meter_count == 1 ? ONLY_SHARE
                   : OBJECTIVES[options->goal.meters[0]] == options->objective ||
                           arena_excess(course->arena, &course->arena->usual) > 0
                       ? FIRST_SHARE
                       : OTHER_SHARE;
    Allowance own = allowance_share(allowance, share);
    own.probes = MIN(own.probes, allowance.probes - 1);
    course->arena->progress.probes = seeds_search_units(course->arena, course->method, own, error);
    return course->arena->progress.probes >= 0;
}

/* NULL if there are none, or they fail. */
static Candidate *enter_lock(Course *course) {
    const Project *project = course->project;
    g_autofree char *goal = goal_format(&project->options->goal);
    g_autoptr(GPtrArray) recipes = arena_new_recipes(course->arena);
    bool is_for_goal = true;
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        recipes->pdata[i] = unit->locked ? recipe_copy(unit->locked) : NULL;
        is_for_goal &= !unit->locked ||
                       g_str_equal(lock_find(project->lock, &unit->identity)->objective, goal);
    }
    Candidate *locked = arena_enter(course->arena, recipes);
    locked = locked == course->arena->baseline ? NULL : locked;
    course->holder = is_for_goal ? locked : NULL;
    return locked;
}

/* If nests have taken all the search's time. */
static void enter_first_guess(const Course *course, const Factors *factors) {
    g_autoptr(GPtrArray) recipes = factors_spell(factors, NULL);
    Candidate *guess = arena_enter(course->arena, recipes);
    if (guess)
        g_ptr_array_add(course->assessment->standings.finalists, guess);
}

static bool search(Course *course, Allowance allowance, GError **error) {
    Arena *arena = course->arena;
    const Options *options = course->project->options;
    Candidate *locked = enter_lock(course);
    if (interrupt_pending())
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    Allowance for_nests = course_allow_for_nests(course, allowance);
    g_autoptr(GPtrArray) profiles =
        allowance_is_spent(&for_nests) ? g_ptr_array_new() : rehearse(course->workshop, error);
    if (!profiles || !search_units(course, allowance, error))
        return false;
    course->assessment->has_profile = profiles->len > 0;
    course->assessment->relinks = course->workshop->relinks;
    g_autoptr(Factors) factors = factors_new(arena, profiles);
    Allowance ranking = {allowance_share(allowance, FUNCTIONS_SHARE).deadline,
                         MIN(allowance.probes, G_MAXINT) * FUNCTIONS_PROBES};
    bool adds_steps = !factors->starts_alone && !options->bounds.pool.is_stock;
    if (adds_steps && (options->runs || options->measure))
        seeds_search_functions(factors, course->method, ranking);
    if (adds_steps && goal_has(&options->goal, METER_TIME) && !allowance_is_spent(&for_nests) &&
        !(course->assessment->nests =
              nests_search(factors, course->method, allowance, for_nests.deadline, error)))
        return false;
    arena->meters.prefers_cycles = !course->project->prober->is_threaded;
    arena->progress.activity = "trying candidates";
    Standings *standings = &course->assessment->standings;
    Leeway leeway = course_leeway(course);
    *standings = tournament_run(arena, factors, allowance, leeway, course->result->milestones);
    if (standings->finalists->len == 0 && factors_have_nests(factors))
        enter_first_guess(course, factors);
    course_fit_last_runs(course, leeway.runs);
    if (locked && !g_ptr_array_find(standings->finalists, locked, NULL))
        g_ptr_array_add(standings->finalists, locked);
    course->result->probes = arena->progress.probes;
    if (!course_goes_on(course, error))
        return false;
    arena->progress.activity = "racing the finalists";
    arena->deadline = clock_now() + course->race_seconds;
    verdict_rank(arena, standings->finalists);
    return course_goes_on(course, error);
}

static bool run_phases(Course *course, GError **error) {
    double start = clock_now();
    if (!(course->arena = arena_new(course->workshop, course->project->runner, error)))
        return false;
    Allowance allowance = course_plan(course, clock_now() - start);
    return search(course, allowance, error) && decision_make(course, error);
}

bool program_tune(Project *project, const Method *method, TuneResult *result, GError **error) {
    g_autoptr(Workshop) workshop = workshop_new(project);
    result->assessment = g_new0(Assessment, 1);
    Course course = {project, method, result, result->assessment, workshop};
    bool done = run_phases(&course, error);
    if (!done && workshop->is_disturbed)
        build_discard(project->build);
    g_clear_pointer(&course.arena, arena_free);
    return done;
}
