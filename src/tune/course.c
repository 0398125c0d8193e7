/* The shares of the budget. */
#include "tune/course.h"

#include "support/interrupt.h"
#include "tune/hunt/budget.h"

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

/* Runs of the baseline that must be left after the search for schedules. */
static const double NESTS_LAPS = 10;

static double seconds_of_round(const Course *course, const Runner *runner, unsigned runs) {
    const Runner *training = course->project->runner;
    return runs * course->arena->lap_seconds *
           (runner && training ? runner_seconds(runner) / runner_seconds(training) : 1);
}

static unsigned count_rounds(const Course *course, double seconds, double each) {
    if (each == 0)
        return 0;
    return course->result->budget > 0 ? (unsigned)CLAMP(seconds / each, FEWEST_ROUNDS, MOST_ROUNDS)
                                      : USUAL_ROUNDS;
}

Allowance course_plan(Course *course, double inspecting) {
    const Project *project = course->project;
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
    double lap = course->arena->lap_seconds;
    Allowance allowance =
        budget_plan(project, reserve,
                    DEFAULT_COMPILES * (compile + (lap > 0 ? 0 : inspecting)) + DEFAULT_RUNS * lap,
                    1, &course->result->budget);
    course->end = allowance.deadline;
    course->arena->progress.deadline =
        course->result->budget > 0 ? project->start + course->result->budget : 0;
    double left = allowance.deadline - clock_now();
    double verdict = seconds_of_round(course, NULL, entrants);
    double validation = project->validator ? seconds_of_round(course, project->validator, 2) : 0;
    course->verdict_rounds = count_rounds(course, VERDICT_SHARE * left, verdict);
    course->validation_rounds = count_rounds(course, VALIDATION_SHARE * left, validation);
    course->race_seconds = MIN(
        RACE_SHARE * left, (course->result->budget > 0 ? MOST_RACE_RUNS : USUAL_RACE_RUNS) * lap);
    course->last_seconds = course->race_seconds + course->verdict_rounds * verdict +
                           course->validation_rounds * validation;
    allowance.deadline -= course->last_seconds;
    return allowance;
}

void course_fit_last_runs(Course *course, unsigned runs) {
    double left = course->end - clock_now();
    double share = course->last_seconds > 0 ? CLAMP(left / course->last_seconds, 0, 1) : 1;
    course->race_seconds =
        MIN(share * course->race_seconds, left - runs * course->arena->lap_seconds);
    course->verdict_rounds = MAX((unsigned)(share * course->verdict_rounds), FEWEST_ROUNDS);
    course->validation_rounds = MAX((unsigned)(share * course->validation_rounds), FEWEST_ROUNDS);
}

Allowance course_allow_for_nests(const Course *course, Allowance allowance) {
    const Project *project = course->project;
    double lap = course->arena->lap_seconds +
                 (project->validator ? seconds_of_round(course, project->validator, 1) : 0);
    if (goal_has(&project->options->goal, METER_TIME))
        allowance.deadline = MAX(allowance.deadline, course->end - NESTS_LAPS * lap);
    return allowance;
}

double course_overtime(const Course *course) {
    return MAX(course->end, clock_now() + MAX(course->last_seconds,
                                              3 * FEWEST_ROUNDS * course->arena->lap_seconds));
}

bool course_goes_on(Course *course, GError **error) {
    if (interrupt_pending() == SIGINT && !course->result->interrupted) {
        interrupt_clear();
        course->result->interrupted = true;
        course->race_seconds = 0;
        course->verdict_rounds = MIN(course->verdict_rounds, 2 * FEWEST_ROUNDS);
        course->validation_rounds = MIN(course->validation_rounds, FEWEST_ROUNDS);
    }
    if (course->arena->trouble) {
        g_propagate_error(error, g_steal_pointer(&course->arena->trouble));
        return false;
    }
    return !interrupt_pending() || fail(error, ERROR_INTERRUPTED, "interrupted");
}

Leeway course_leeway(const Course *course) {
    unsigned runs =
        FEWEST_ROUNDS * (2U + (course->holder != NULL) + (course->project->validator ? 2 : 0));
    return (Leeway){course->verdict_rounds > 2 * FEWEST_ROUNDS ? SPARE_SHARE * course->last_seconds
                                                               : 0,
                    course->end, runs};
}
