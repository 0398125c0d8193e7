/* Picks the best of some finalists, and decides on fresh runs whether it beats the baseline. */
#pragma once

#include "tune/program/arena.h"

/* One objective of a candidate against the baseline's. */
typedef struct {
    Meter meter;
    double baseline;
    double tuned;
    Interval difference; /* Relative. */
} Figure;

/* Races them in the arena's time. It leaves the best first, and after it those to fall back on. */
void verdict_rank(Arena *arena, GPtrArray *finalists);

typedef struct {
    Candidate *winner; /* NULL if nothing is both within the limits and as good as the baseline. */
    GArray *figures;   /* For each objective of the goal: the winner's, or the challenger's if the
                          baseline won. */
    bool lacks_runs;   /* There was no time for enough of them, so the rest means nothing. */
    bool is_worse;     /* The challenger clearly is, than the baseline. */
} Verdict;

void verdict_clear(Verdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verdict, verdict_clear)

/* Runs a fixed number of rounds, which no result has a say in. The challenger must clearly beat the
 * baseline and the holder; the holder stays unless it clearly loses. Either may be NULL. */
Verdict verdict_reach(Arena *arena, Candidate *challenger, Candidate *holder, unsigned rounds);
