/* What a tournament has learnt of its factors, and what it would try next. */
#pragma once

#include "search/effects.h"
#include "tune/program/factors.h"

/* Candidates that are compiled together, and then run. */
enum { HEAT = 6 };

typedef struct {
    uint8_t *levels;
    Candidate *candidate; /* NULL if it failed or was not run. */
    Values differences;   /* From the baseline. */
    Values errors;
    double cost;
} Attempt;

typedef struct {
    Arena *arena;
    const Factors *factors;
    GRand *random;
    GArray *attempts; /* The best first, after each heat. */
    Effects *effects[METER_COUNT];
    double noise;           /* Of one run, for the noisiest objective; 0 until it is known. */
    double attempt_seconds; /* Of late, to compile and link one. */
} Tournament;

static inline const Factor *factor_at(const Tournament *tournament, unsigned index) {
    return &g_array_index(tournament->factors->all, Factor, index);
}

static inline Attempt *attempt_at(const Tournament *tournament, unsigned index) {
    return &g_array_index(tournament->attempts, Attempt, index);
}

static inline bool has_score(const Attempt *attempt) {
    return attempt->candidate && !attempt->candidate->entrant.has_failed;
}

/* Of a program with these differences from the baseline. */
Values beliefs_scores(const Arena *arena, const Values *differences);

/* With `sign` times one level's effect added: its mean, or else its latest draw. */
Values beliefs_shift(const Tournament *tournament, Values differences, unsigned factor,
                     unsigned level, double sign, bool is_mean);

/* The levels of a heat, which the caller frees. `progress` goes from 0 to 1 over the search. */
GPtrArray *beliefs_propose(const Tournament *tournament, double progress, bool is_last);

/* Fits the model to all runs so far, and sorts the attempts. */
void beliefs_learn(Tournament *tournament);
