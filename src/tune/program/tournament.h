/* The search among a program's factors. */
#pragma once

#include "tune/hunt/hunt.h"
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

/* What may move the deadline, as the runs show what they are like. */
typedef struct {
    double spare;  /* Seconds more on a quiet machine, where finalists need few runs. */
    double end;    /* Before this there must be time left */
    unsigned runs; /* for so many. */
} Leeway;

/* Counts its probes in the arena's progress, and adds to `milestones`. */
Standings tournament_run(Arena *arena, const Factors *factors, Allowance allowance, Leeway leeway,
                         GArray *milestones);
