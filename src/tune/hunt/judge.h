/* Scores a unit's candidates under any objective, remembering states and scores in the store. Under
 * a run, a unit is credited with all that its recipe changes in the program's count. Thread-safe.
 */
#pragma once

#include "tune/counting/workload.h"

typedef struct {
    Prober *prober;
    Workload *workload; /* NULL if the objective needs no run, or if only the store may answer. */
    Hash run;           /* The workload's key. */
    unsigned units;     /* In the workload. */
    /* If not NULL, scores strings in the objective's place. */
    Score (*measure)(void *data, const Unit *unit, const Recipe *recipe);
    void *data;
} Judge;

/* With `standing` as the recipe of the other units in a run. Sets up any workload that it needs. */
bool judge_open(Judge *judge, Project *project, const Recipe *standing, GError **error);
void judge_clear(Judge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, judge_clear)

/* One that answers for a unit as its last judge did, and otherwise with NAN if a run is needed. */
Judge judge_recall(Prober *prober, const Unit *unit);

Score judge_recipe(const Judge *judge, const Unit *unit, const Recipe *recipe);

/* Under a run: the count of each of the unit's functions, or NULL if the candidate fails. */
GTree *judge_functions(const Judge *judge, const Unit *unit, const Recipe *recipe);

/* The recipe of a string (recipe/strings.h) for this unit. */
Recipe *judge_spell(const Judge *judge, const Unit *unit, const Sequence *string);

/* The sum for some units. Under a run, several are allowed only if the standing recipe inlines
 * nothing, so that each unit's count is its own. Also fills `trail` with their state before each
 * step and after the last; with zeros if a step fails. */
Score judge_string(const Judge *judge, Unit *const *units, unsigned count, const Sequence *string,
                   Hash *trail);
