/* Candidates for the whole program: built, measured and raced. Equal machine code is one candidate.
 */
#pragma once

#include "tune/program/meters.h"

typedef struct {
    Entrant entrant;    /* First, so that an Entrant is its Candidate. */
    GPtrArray *recipes; /* For each unit; NULL for a plain compile. */
    GPtrArray *pieces;
    Score proxy; /* Its operations by the profile. */
    bool is_measured;
} Candidate;

typedef struct {
    Workshop *workshop;
    const Goal *goal;
    Meters meters;
    Track track;
    GPtrArray *candidates; /* Owned; the baseline first. */
    Candidate *baseline;
    Values usual;       /* The baseline's scores. */
    double deadline;    /* No round is begun that would end later. */
    double lap_seconds; /* Of late. */
    GError *trouble;    /* What stops all tuning; no more is run after it. */
    Progress progress;
} Arena;

/* Measures the baseline under `runner`, which may be NULL. */
Arena *arena_new(Workshop *workshop, Runner *runner, GError **error);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* An array for the recipes of one program, all NULL, that owns those it is given. */
GPtrArray *arena_new_recipes(const Arena *arena);

/* `programs` holds such arrays. Compiles them in parallel, and returns an array that borrows a
 * Candidate for each, or NULL where that failed. */
GPtrArray *arena_compile(Arena *arena, const GPtrArray *programs);

/* Takes the measures that need no race, unless it has them. False if the candidate has failed. */
bool arena_measure(Arena *arena, Candidate *candidate);

/* Both, for one program. NULL if it fails. */
Candidate *arena_enter(Arena *arena, GPtrArray *recipes);

Specimen arena_specimen(const Arena *arena, const Candidate *candidate);

/* How far a program with these scores is beyond the limits, relatively; 0 if it is within them. */
double arena_excess(const Arena *arena, const Values *scores);

/* What a tier counts for in a cost, against the one before. */
#define TIE_WEIGHT 0.05

/* The whole goal as one number to steer by, which is 0 for a baseline within the limits. */
double arena_cost(const Arena *arena, const Values *scores);

/* Its scores: the known ones, and the baseline's times what the races show, plus so many standard
 * errors. */
Values arena_scores(const Arena *arena, const Candidate *candidate, double errors);

/* After trouble, or a signal. */
bool arena_must_stop(const Arena *arena);
