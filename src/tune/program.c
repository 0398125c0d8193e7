/* The phases, and their shares of the budget. */
#include "tune/program.h"

#include "support/interrupt.h"
#include "tune/confirm/confirm.h"
#include "tune/hunt/budget.h"
#include "tune/nests/nests.h"
#include "tune/program/rehearsal.h"
#include "tune/program/seeds.h"

#include <signal.h>

/* With no budget given: the time of so many compiles and so many runs. */
static const double DEFAULT_COMPILES = 100;
static const double DEFAULT_RUNS = 600;

/* Parts of what the last build leaves of the budget, and bounds on the rounds that they buy. */
static const double VERDICT_SHARE = 0.1;
static const double VALIDATION_SHARE = 0.06;
static const double RACE_SHARE = 0.17;
static const unsigned FEWEST_ROUNDS = 10, USUAL_ROUNDS = 40, MOST_ROUNDS = 200;
enum { USUAL_RACE_RUNS = 120, MOST_RACE_RUNS = 400 };

/* Of those three, what the search may have on a quiet machine. */
static const double SPARE_SHARE = 0.55;

/* Parts of the search for the units alone: when their objective is the only one; when it is the
 * first, or the baseline breaks a limit; and otherwise. */
static const double ONLY_SHARE = 0.95;
static const double FIRST_SHARE = 0.5;
static const double OTHER_SHARE = 0.2;

/* Runs of the baseline that must be left after the search for schedules. */
static const double NESTS_LAPS = 10;

/* For ranking passes on hot functions; in probes if there is no budget. */
static const double FUNCTIONS_SHARE = 0.03;
enum { FUNCTIONS_PROBES = 10 };

typedef struct {
    Project *project;
    const Method *method;
    TuneResult *result;
    Assessment *assessment;
    Workshop *workshop;
    Arena *arena;
    Candidate *holder; /* The lock's recipes, if they are for this goal. */
    Candidate *winner;
    unsigned verdict_rounds;
    unsigned validation_rounds;
    double race_seconds;
    double last_seconds; /* For that and all later runs. */
    double end;          /* Of all runs, by clock_now. */
} Plan;

static double seconds_of_round(const Plan *plan, const Runner *runner, unsigned runs) {
    const Runner *training = plan->project->runner;
    return runs * plan->arena->lap_seconds *
           (runner && training ? runner_seconds(runner) / runner_seconds(training) : 1);
}

static unsigned count_rounds(const Plan *plan, double seconds, double each) {
    if (each == 0)
        return 0;
    return plan->result->budget > 0 ? (unsigned)CLAMP(seconds / each, FEWEST_ROUNDS, MOST_ROUNDS)
                                    : USUAL_ROUNDS;
}

static Allowance plan_budget(Plan *plan, double inspecting) {
    const Project *project = plan->project;
    double compile = 0;
    unsigned entrants = 2;
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        compile += unit->seconds / project->options->jobs;
        entrants = unit->locked ? 3 : entrants;
    }
    double running = project->runner ? runner_seconds(project->runner) : 0;
    double reserve =
        budget_for_trial(project) + running + (project->validator ? 2 * inspecting : 0);
    double lap = plan->arena->lap_seconds;
    Allowance allowance =
        budget_plan(project, reserve,
                    DEFAULT_COMPILES * (compile + (lap > 0 ? 0 : inspecting)) + DEFAULT_RUNS * lap,
                    1, &plan->result->budget);
    plan->end = allowance.deadline;
    plan->arena->progress.deadline =
        plan->result->budget > 0 ? project->start + plan->result->budget : 0;
    double left = allowance.deadline - clock_now();
    double verdict = seconds_of_round(plan, NULL, entrants);
    double validation = project->validator ? seconds_of_round(plan, project->validator, 2) : 0;
    plan->verdict_rounds = count_rounds(plan, VERDICT_SHARE * left, verdict);
    plan->validation_rounds = count_rounds(plan, VALIDATION_SHARE * left, validation);
    plan->race_seconds =
        MIN(RACE_SHARE * left, (plan->result->budget > 0 ? MOST_RACE_RUNS : USUAL_RACE_RUNS) * lap);
    plan->last_seconds =
        plan->race_seconds + plan->verdict_rounds * verdict + plan->validation_rounds * validation;
    allowance.deadline -= plan->last_seconds;
    return allowance;
}

static bool search_units(Plan *plan, Allowance allowance, GError **error) {
    const Options *options = plan->project->options;
    if (!options->objective && !options->bounds.pool.letters)
        return true;
    double share = options->bounds.pool.letters || options->goal.meter_count == 1 ? ONLY_SHARE
                   : OBJECTIVES[options->goal.meters[0]] == options->objective ||
                           arena_excess(plan->arena, &plan->arena->usual) > 0
                       ? FIRST_SHARE
                       : OTHER_SHARE;
    Allowance own = allowance_share(allowance, share);
    own.probes = MIN(own.probes, allowance.probes - 1);
    plan->arena->progress.probes = seeds_search_units(plan->arena, plan->method, own, error);
    return plan->arena->progress.probes >= 0;
}

/* NULL if there are none, or they fail. */
static Candidate *enter_lock(Plan *plan) {
    const Project *project = plan->project;
    g_autofree char *goal = goal_format(&project->options->goal);
    g_autoptr(GPtrArray) recipes = arena_new_recipes(plan->arena);
    bool is_for_goal = true;
    for (unsigned i = 0; i < project->units->len; i++) {
        const Unit *unit = project->units->pdata[i];
        recipes->pdata[i] = unit->locked ? recipe_copy(unit->locked) : NULL;
        is_for_goal &= !unit->locked ||
                       g_str_equal(lock_find(project->lock, &unit->identity)->objective, goal);
    }
    Candidate *locked = arena_enter(plan->arena, recipes);
    locked = locked == plan->arena->baseline ? NULL : locked;
    plan->holder = is_for_goal ? locked : NULL;
    return locked;
}

/* Ctrl-C asks for the best so far. Other signals come from something that will not wait. */
static bool go_on(Plan *plan, GError **error) {
    if (interrupt_pending() == SIGINT && !plan->result->interrupted) {
        interrupt_clear();
        plan->result->interrupted = true;
        plan->race_seconds = 0;
        plan->verdict_rounds = MIN(plan->verdict_rounds, 2 * FEWEST_ROUNDS);
        plan->validation_rounds = MIN(plan->validation_rounds, FEWEST_ROUNDS);
    }
    if (plan->arena->trouble) {
        g_propagate_error(error, g_steal_pointer(&plan->arena->trouble));
        return false;
    }
    return !interrupt_pending() || fail(error, ERROR_INTERRUPTED, "interrupted");
}

/* Into what the search has left. The race leaves time for so many runs. */
static void fit_last_runs(Plan *plan, unsigned runs) {
    double left = plan->end - clock_now();
    double share = plan->last_seconds > 0 ? CLAMP(left / plan->last_seconds, 0, 1) : 1;
    plan->race_seconds = MIN(share * plan->race_seconds, left - runs * plan->arena->lap_seconds);
    plan->verdict_rounds = MAX((unsigned)(share * plan->verdict_rounds), FEWEST_ROUNDS);
    plan->validation_rounds = MAX((unsigned)(share * plan->validation_rounds), FEWEST_ROUNDS);
}

/* Schedules that gain manyfold need no race, and their verdict hardly more than the baseline's
 * runs. */
static Allowance allow_for_nests(const Plan *plan, Allowance allowance) {
    const Project *project = plan->project;
    double lap = plan->arena->lap_seconds +
                 (project->validator ? seconds_of_round(plan, project->validator, 1) : 0);
    if (goal_has(&project->options->goal, METER_TIME))
        allowance.deadline = MAX(allowance.deadline, plan->end - NESTS_LAPS * lap);
    return allowance;
}

/* If nests have taken all the search's time. */
static void enter_first_guess(const Plan *plan, const Factors *factors) {
    g_autoptr(GPtrArray) recipes = factors_spell(factors, NULL);
    Candidate *guess = arena_enter(plan->arena, recipes);
    if (guess)
        g_ptr_array_add(plan->assessment->standings.finalists, guess);
}

static bool search(Plan *plan, Allowance allowance, GError **error) {
    Arena *arena = plan->arena;
    const Options *options = plan->project->options;
    Candidate *locked = enter_lock(plan);
    if (interrupt_pending())
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    Allowance for_nests = allow_for_nests(plan, allowance);
    g_autoptr(GPtrArray) profiles =
        allowance_is_spent(&for_nests) ? g_ptr_array_new() : rehearse(plan->workshop, error);
    if (!profiles || !search_units(plan, allowance, error))
        return false;
    plan->assessment->has_profile = profiles->len > 0;
    plan->assessment->relinks = plan->workshop->relinks;
    g_autoptr(Factors) factors = factors_new(arena, profiles);
    Allowance ranking = {allowance_share(allowance, FUNCTIONS_SHARE).deadline,
                         MIN(allowance.probes, G_MAXINT) * FUNCTIONS_PROBES};
    bool adds_steps = !factors->starts_alone && !options->bounds.pool.is_stock;
    if (adds_steps && (options->runs || options->measure))
        seeds_search_functions(factors, plan->method, ranking);
    if (adds_steps && goal_has(&options->goal, METER_TIME) && !allowance_is_spent(&for_nests) &&
        !(plan->assessment->nests =
              nests_search(factors, plan->method, allowance, for_nests.deadline, error)))
        return false;
    arena->meters.prefers_cycles = !plan->project->prober->is_threaded;
    arena->progress.activity = "trying candidates";
    Standings *standings = &plan->assessment->standings;
    unsigned runs =
        FEWEST_ROUNDS * (2 + (plan->holder != NULL) + (plan->project->validator ? 2 : 0));
    Leeway leeway = {plan->verdict_rounds > 2 * FEWEST_ROUNDS ? SPARE_SHARE * plan->last_seconds
                                                              : 0,
                     plan->end, runs};
    *standings = tournament_run(arena, factors, allowance, leeway, plan->result->milestones);
    if (standings->finalists->len == 0 && factors_have_nests(factors))
        enter_first_guess(plan, factors);
    fit_last_runs(plan, runs);
    if (locked && !g_ptr_array_find(standings->finalists, locked, NULL))
        g_ptr_array_add(standings->finalists, locked);
    plan->result->probes = arena->progress.probes;
    if (!go_on(plan, error))
        return false;
    arena->progress.activity = "racing the finalists";
    arena->deadline = clock_now() + plan->race_seconds;
    verdict_rank(arena, standings->finalists);
    return go_on(plan, error);
}

static bool explain_limits(const Plan *plan, GError **error) {
    const Goal *goal = &plan->project->options->goal;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < goal->meter_count; i++) {
        const Figure *figure = &g_array_index(plan->assessment->figures, Figure, i);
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
static bool was_cut_short(const Plan *plan) {
    return interrupt_pending() == SIGINT && !plan->result->interrupted;
}

static bool judge(Plan *plan, Candidate *challenger, GError **error) {
    Assessment *assessment = plan->assessment;
    plan->arena->progress.activity = plan->result->interrupted
                                         ? "confirming the best so far (Ctrl-C again to give up)"
                                         : "confirming on fresh runs";
    g_auto(Verdict) verdict =
        verdict_reach(plan->arena, challenger, plan->holder, plan->verdict_rounds);
    if (was_cut_short(plan))
        return go_on(plan, error) && judge(plan, challenger, error);
    plan->winner = verdict.winner;
    g_clear_pointer(&assessment->figures, g_array_unref);
    assessment->figures = g_steal_pointer(&verdict.figures);
    assessment->ending = plan->winner == plan->arena->baseline ? ENDING_NO_GAIN
                         : plan->winner == plan->holder        ? ENDING_KEPT
                                                               : ENDING_GAIN;
    if (verdict.lacks_runs || (assessment->ending == ENDING_NO_GAIN && plan->result->probes == 0)) {
        assessment->ending = ENDING_NO_TIME;
        plan->winner =
            arena_excess(plan->arena, &plan->arena->usual) == 0 ? plan->arena->baseline : NULL;
    }
    return go_on(plan, error);
}

/* Time for runs that the budget did not foresee. */
static double overtime(const Plan *plan) {
    return MAX(plan->end,
               clock_now() + MAX(plan->last_seconds, 3 * FEWEST_ROUNDS * plan->arena->lap_seconds));
}

static bool validate(Plan *plan, GError **error);

/* The winner is out. The lock's recipes, or `rest` if that is not NULL, may take its place. */
static bool replace_winner(Plan *plan, Candidate *rest, Ending ending, GError **error) {
    Assessment *assessment = plan->assessment;
    plan->winner->entrant.has_failed = true;
    plan->arena->deadline = overtime(plan);
    g_autoptr(GArray) figures = g_array_ref(assessment->figures);
    if (!judge(plan, rest, error) || !validate(plan, error))
        return false;
    if (plan->winner && plan->winner != plan->arena->baseline)
        return true;
    assessment->ending = assessment->ending == ENDING_NO_TIME ? ENDING_NO_TIME : ending;
    g_array_unref(assessment->figures);
    assessment->figures = g_steal_pointer(&figures);
    return true;
}

static bool validate(Plan *plan, GError **error) {
    if (!plan->project->validator || !plan->winner || plan->winner == plan->arena->baseline)
        return true;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Arena) unseen = arena_new(plan->workshop, plan->project->validator, &failure);
    Candidate *winner = NULL;
    g_auto(Verdict) verdict = {0};
    if (unseen) {
        unseen->progress = (Progress){"validating", .deadline = plan->arena->progress.deadline};
        unseen->deadline =
            MAX(plan->end, clock_now() + 3 * FEWEST_PAIRS *
                                             MAX(unseen->lap_seconds, plan->arena->lap_seconds));
        winner = arena_enter(unseen, plan->winner->recipes);
        verdict = verdict_reach(unseen, winner, NULL, plan->validation_rounds);
    }
    if (was_cut_short(plan))
        return go_on(plan, error) && validate(plan, error);
    plan->arena->trouble = unseen ? g_steal_pointer(&unseen->trouble) : g_steal_pointer(&failure);
    if (!go_on(plan, error))
        return false;
    g_clear_pointer(&plan->assessment->validation, g_array_unref);
    if (!winner || winner->entrant.has_failed)
        return replace_winner(plan, NULL, ENDING_MISBEHAVED, error);
    plan->assessment->validation = g_steal_pointer(&verdict.figures);
    return !verdict.is_worse || arena_excess(plan->arena, &plan->arena->usual) > 0 ||
           replace_winner(plan, NULL, ENDING_BIASED, error);
}

/* Every unit's entry carries the whole program's score for the first objective. */
static void nominate(const Plan *plan) {
    const Figure *figure = &g_array_index(plan->assessment->figures, Figure, 0);
    for (unsigned i = 0; i < plan->project->units->len; i++) {
        Unit *unit = plan->project->units->pdata[i];
        const Recipe *recipe = plan->winner->recipes->pdata[i];
        const Piece *piece = plan->winner->pieces->pdata[i];
        finalist_clear(&unit->found);
        unit->baseline = figure->baseline;
        unit->shipped = NULL;
        if (recipe)
            unit->found = (Finalist){unit_format_recipe(unit, recipe, piece->applied.bodies),
                                     figure->tuned, piece->size};
    }
}

static void note_unshipped_nests(const Plan *plan) {
    for (unsigned i = 0; plan->assessment->nests && i < plan->assessment->nests->len; i++) {
        Record *record = plan->assessment->nests->pdata[i];
        const Recipe *recipe = plan->winner->recipes->pdata[record->unit->number];
        bool is_shipped = false;
        for (unsigned j = 0;
             recipe && plan->assessment->ending == ENDING_GAIN && j < recipe->nests->len; j++)
            is_shipped |= variant_is_for(&g_array_index(recipe->nests, Variant, j),
                                         record->name.function, record->name.number);
        if (!is_shipped)
            record_leave(
                record, "its schedules did not make the whole program faster with the same output");
    }
}

/* What is left may be worth less than the baseline, or than the lock that it would replace. */
static bool reconsider(void *data, GError **error) {
    Plan *plan = data;
    const GPtrArray *units = plan->project->units;
    workshop_forget(plan->workshop);
    g_autoptr(GPtrArray) recipes = arena_new_recipes(plan->arena);
    for (unsigned i = 0; i < units->len; i++)
        if (((const Unit *)units->pdata[i])->shipped)
            recipes->pdata[i] = recipe_copy(plan->winner->recipes->pdata[i]);
    if (!replace_winner(plan, arena_enter(plan->arena, recipes), ENDING_SET_BACK, error))
        return false;
    if (plan->assessment->ending == ENDING_NO_TIME)
        return fail(error, ERROR_FAILED,
                    "the best candidate failed in your build or check, and no time was left for "
                    "another; the lock is unchanged");
    if (!plan->winner)
        return explain_limits(plan, error);
    nominate(plan);
    return true;
}

static bool decide(Plan *plan, GError **error) {
    g_autoptr(GPtrArray) finalists = g_steal_pointer(&plan->assessment->standings.finalists);
    plan->arena->deadline = plan->end + budget_for_trial(plan->project) / 4;
    for (unsigned i = 0; i == 0 || i < finalists->len; i++) {
        Candidate *challenger = finalists->len ? finalists->pdata[i] : NULL;
        if (!judge(plan, challenger, error))
            return false;
        /* Only a limit earns another finalist a turn, or trying them all would find a gain by luck.
         */
        Values scores = challenger ? arena_scores(plan->arena, challenger, 0) : plan->arena->usual;
        if (arena_excess(plan->arena, &scores) == 0)
            break;
    }
    return validate(plan, error) && (plan->winner || explain_limits(plan, error));
}

static bool run_phases(Plan *plan, GError **error) {
    Project *project = plan->project;
    double start = clock_now();
    if (!(plan->arena = arena_new(plan->workshop, project->runner, error)))
        return false;
    Allowance allowance = plan_budget(plan, clock_now() - start);
    if (!search(plan, allowance, error) || !decide(plan, error))
        return false;
    nominate(plan);
    plan->assessment->compares_all = !project->runner || runner_compares_all(project->runner);
    if (plan->assessment->ending == ENDING_NO_TIME) {
        build_discard(project->build);
        return !build_is_in_place(project->build) || build_run(project->build, NULL, error);
    }
    Confirmation confirmation = {
        project,    plan->result, plan->arena->progress, plan->workshop->is_disturbed,
        reconsider, plan};
    confirmation.progress.activity = "building and checking";
    plan->workshop->is_disturbed = false;
    return confirm(&confirmation, error);
}

bool program_tune(Project *project, const Method *method, TuneResult *result, GError **error) {
    g_autoptr(Workshop) workshop = workshop_new(project);
    result->assessment = g_new0(Assessment, 1);
    Plan plan = {project, method, result, result->assessment, workshop};
    bool done = run_phases(&plan, error);
    if (done)
        note_unshipped_nests(&plan);
    if (!done && workshop->is_disturbed)
        build_discard(project->build);
    g_clear_pointer(&plan.arena, arena_free);
    return done;
}
