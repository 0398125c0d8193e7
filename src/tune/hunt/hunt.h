/* The search for recipes, and what its stages share. A stage improves Unit.best for every unit
 * within an allowance. With an allowance in probes alone, a unit's result depends on nothing but
 * its purse and the seed: tasks never share what they find until they have all ended. */
#pragma once

#include "knowledge/knowledge.h"
#include "recipe/climb.h"
#include "tune/hunt/judge.h"

typedef struct {
    double deadline; /* By clock_now. */
    long probes;
} Allowance;

typedef struct {
    Prober *prober;
    const Judge *judge;
    GPtrArray *units; /* The largest first. */
    const Bounds *bounds;
    const Method *method;
    Hash seed; /* Differs from stage to stage. */
    unsigned jobs;
    Watcher watcher;
    double start; /* Of the run, by clock_now. */
    GArray *milestones;
    const Knowledge *knowledge; /* May be NULL. */
    const Recipe *rival;        /* Each function tries its steps there first. May be NULL. */
    Score least;                /* A function that scores less is not worth a search. */
    Progress progress;
    GMutex mutex; /* Guards the milestones and the progress. */
} Hunt;

/* Deals the probes among the units, the largest first. */
void hunt_fill_purses(const GPtrArray *units, long probes);

/* Runs the stages until the time or the purses are spent, nothing gains, or a signal is pending. */
void hunt_run(Hunt *hunt, double deadline);

/* Runs one stage: the one whose turn it is, of a search that is spread over many builds. */
void hunt_take_turn(Hunt *hunt, unsigned turn, double deadline);

/* The probes of a stage that has this share of what is left. */
static inline long unit_grant(const Unit *unit, double share) {
    return (long)ceil((double)unit->purse * share);
}

/* The stages. Those for one unit may run in parallel. */
void stage_starts(Hunt *hunt, Unit *unit, Allowance *allowance);

void stage_knobs(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_module(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_outlining(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_finish(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_inlining(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_string(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_hot(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_minimise(Hunt *hunt, Unit *unit, Allowance *allowance);
void stage_functions(Hunt *hunt, double deadline, double share);

/* Takes up to `wanted` probes from the allowance, and returns how many it got. */
unsigned hunt_take(Hunt *hunt, Allowance *allowance, unsigned wanted);

bool allowance_is_spent(const Allowance *allowance);

/* A fraction of what is left of it. */
Allowance allowance_share(Allowance allowance, double fraction);

void hunt_note_gain(Hunt *hunt, Score gain);

/* Scores recipes in parallel, as many as the allowance grants; the rest get SCORE_FAILED. The
 * caller frees the scores. */
Score *hunt_score(Hunt *hunt, const Unit *unit, const GPtrArray *recipes, Allowance *allowance);

/* Makes a copy of the recipe the unit's best if its score is lower, or equal and `wins_ties`. */
bool hunt_offer(Hunt *hunt, Unit *unit, const Recipe *recipe, Score score, bool wins_ties);

/* Scores one recipe and offers it. */
bool hunt_try(Hunt *hunt, Unit *unit, const Recipe *recipe, Allowance *allowance, bool wins_ties);

/* Recipes to start from, the likeliest first: for the unit, or with a slice for that function. They
 * keep to the pool and its rules, and the array owns them. */
GPtrArray *hunt_starts(const Hunt *hunt, const Unit *unit, const Slice *slice);

/* For a search in a part of the recipe of the unit or of the slice. May be NULL. */
Adviser *hunt_adviser(const Hunt *hunt, const Unit *unit, Part part, const Properties *properties);

/* Leaves a search's trials in the store, for `hone learn`. `function` is "" for the whole unit. */
void hunt_remember(const Hunt *hunt, const Unit *unit, const char *function,
                   const Properties *properties, const Climb *climb);
