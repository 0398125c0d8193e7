/* A legal schedule, worked out for generating code.
 *
 * Each part of a nest is a band of loops. Its tiers, which are the loops over cache tiles and then
 * all the others but the innermost, reach a register tile. That runs in phases, each of which takes
 * the tile along the innermost dim, the stream. Where a phase's core has the whole tile to itself,
 * the stream is clean: a plain loop, with its accumulators in registers. Elsewhere it goes step by
 * step, under masks. */
#pragma once

#include "loops/plan/band.h"
#include "loops/plan/hardware.h"
#include "loops/plan/schedule.h"

/* One statement, or several that differ only in operands, in the band's dims. */
typedef struct {
    Nodes members;
    const Term *target, *value;
    Set domain;
    bool is_reduction;
    /* Dims in which it has one place, given the others. They are gone from its terms. In its region
     * each stands for the tile's upper end, and its primed symbol for the lower. */
    Dims settled;
    Region region;
    const Region *room; /* Where its target is certain to be written some time; may be NULL. */
    bool is_core;
    bool is_promoted; /* Its target stays in registers along a clean stream. */
} Chore;

/* An operand that is copied into a panel for each register tile of one dim, when first needed. */
typedef struct {
    const Term *operand;
    unsigned dim;
    unsigned scope;     /* The tier before which the panels are emptied. */
    bool is_lengthwise; /* Neighbours along the stream are neighbours in the panel. */
    int64_t bytes;      /* Of an element. */
} Pack;

typedef struct {
    GPtrArray *chores; /* In the order of one step. */
    const Chore *core; /* The first of them; NULL if the one chore has settled the stream. */
    GPtrArray *packs;
    GPtrArray *steady; /* Parts of the core's terms that do not change along a clean stream. */
} Phase;

typedef struct {
    unsigned dim;
    int64_t step;
    int64_t grain;  /* For a cache tile, what its size must be a multiple of; otherwise 0. */
    bool is_single; /* It never has a second iteration. */
} Stratum;

/* The memory of an expanded scalar. */
typedef struct {
    const Term *element; /* Each subscript follows at most one dim. */
    unsigned scope;      /* The tier in whose whole run all its uses lie. */
} Expansion;

typedef struct {
    const Model *model;
    const Band *band;
    Layout layout;
    unsigned stream;
    unsigned order[MOST_DEPTH], order_count; /* The dims from the kept ones on. */
    bool descends; /* Later lanes have lower counts, so that addresses rise. */
    Stratum tiers[MOST_TILES + MOST_DEPTH];
    unsigned tier_count;
    Condition points;             /* Of all chores. */
    Condition ranges[MOST_DEPTH]; /* Of each dim by itself. */
    Dims bounded;                 /* Those whose range is constant: */
    int64_t least[MOST_DEPTH], most[MOST_DEPTH];
    GPtrArray *phases;
    GPtrArray *expansions;
} Plan;

/* How many iterations a register tile has along a dim. */
static inline unsigned plan_extent(const Plan *plan, unsigned dim) {
    return plan->layout.counts[dim] * (dim == plan->layout.vector ? plan->layout.lanes : 1);
}

/* Those of a register tile, without the stream. */
Dims plan_tiled_dims(const Plan *plan);

/* The last tier of a dim before some tier; or NULL. */
const Stratum *plan_tier_before(const Plan *plan, unsigned dim, unsigned tier);

/* NULL if the layout is not legal. Moves that do not apply are left out of it. */
const Plan *plan_band(const Model *model, const Band *band, const Layout *layout,
                      const Hardware *hardware);

/* A Plan for each part; NULL if any is not legal. */
GPtrArray *plan_schedule(const Model *model, const Sequence *schedule, const Hardware *hardware);

/* The same, but if need be without each move that makes it illegal. */
GPtrArray *plan_what_is_legal(const Model *model, const Sequence *schedule,
                              const Hardware *hardware);
