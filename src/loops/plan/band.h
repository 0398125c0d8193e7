/* Statements that share one perfect nest of loops. Its dims are the counters of the deepest, and
 * every other statement has a place among them (Ahmed, Mateev and Pingali, "Synthesizing
 * transformations for locality enhancement of imperfectly-nested loop nests"). */
#pragma once

#include "loops/model/model.h"
#include "loops/plan/cycles.h"

typedef struct {
    const Statement *statement;
    Mapping place;    /* Each dim in terms of its counters. */
    Mapping counters; /* The reverse. */
    Dims own;         /* The dims that its counters run along. */
} Member;

/* A dependence within one iteration of the kept loops. */
typedef struct {
    const Dependence *dependence;
    unsigned from, to; /* Members. */
    Set pairs;
} Tie;

typedef struct {
    unsigned count;
    Member *members; /* In the order of the text. */
    unsigned principal;
    unsigned kept, depth;
    GPtrArray *ties;
    Dims forward; /* No tie goes back along these. */
} Band;

/* Those that are not kept. */
static inline Dims band_open_dims(const Band *band) {
    return dims_below(band->depth) & ~dims_below(band->kept);
}

/* The pairs of a dependence that so many outer loops do not carry. */
Set dependence_within(const Dependence *dependence, unsigned kept);

/* The deepest, and among those the one that does most. */
unsigned statements_principal(const Model *model, Nodes statements);

/* Places the statements, and reverses loops, so that as many dims as possible are forward. */
const Band *band_new(const Model *model, Nodes statements, unsigned kept);

/* A copy, skewed, and with members shifted so that ties go forward if they can. */
const Band *band_skew(Realm *realm, const Band *original, const unsigned (*skews)[MOST_DEPTH]);

/* How far the tie's second point lies beyond its first. */
Affine tie_gap(const Band *band, const Tie *tie, unsigned dim);
