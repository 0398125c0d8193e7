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
    GArray *scores;       /* Values: of every candidate that was measured. */
} Standings;

void standings_clear(Standings *standings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standings, standings_clear)

/* Counts its probes in the arena's progress, and adds to `milestones`. */
Standings tournament_run(Arena *arena, const Factors *factors, Allowance allowance,
                         GArray *milestones);
