/* The search among a program's factors. */
#pragma once

#include "tune/hunt.h"
#include "tune/program/factors.h"

/* What one level of a factor seems to do. */
typedef struct {
    char *what;
    Values difference; /* Relative, for each objective of the goal. */
} Lesson;

typedef struct {
    GPtrArray *finalists; /* Candidates, the likeliest to be best first. */
    GArray *lessons;      /* For every level. */
    GArray *differences;  /* Values: from the baseline, for every candidate that was measured. */
} Standings;

void standings_clear(Standings *standings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standings, standings_clear)

/* Counts its probes in the arena's progress, and adds to `milestones`. On a quiet machine, where
 * finalists need few runs, it goes on for `spare` seconds more. */
Standings tournament_run(Arena *arena, const Factors *factors, Allowance allowance, double spare,
                         GArray *milestones);
