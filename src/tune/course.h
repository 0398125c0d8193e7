/* A run that measures whole builds: where it stands, and what time it has. */
#pragma once

#include "tune/confirm/result.h"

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
} Course;

/* Sets time aside for the last runs and builds, and returns the search's. `inspecting` is the
 * seconds that the baseline took to measure. */
Allowance course_plan(Course *course, double inspecting);

/* Into what the search has left. The race leaves time for so many runs. */
void course_fit_last_runs(Course *course, unsigned runs);

/* Schedules that gain manyfold need no race, and their verdict hardly more than the baseline's
 * runs. */
Allowance course_allow_for_nests(const Course *course, Allowance allowance);

/* Time for runs that the budget did not foresee. */
double course_overtime(const Course *course);

/* Ctrl-C asks for the best so far. Other signals come from something that will not wait. */
bool course_goes_on(Course *course, GError **error);

Leeway course_leeway(const Course *course);
