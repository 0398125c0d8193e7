/* Scores candidates: from the store if it has them, and otherwise on the calling thread's worker.
 * Every call is thread-safe, and gives the same answer whichever worker serves it. */
#pragma once

#include "objective/objective.h"
#include "probe/crew.h"
#include "probe/loader.h"
#include "tune/workers/protocol.h"
#include "tune/workers/unit.h"

#include <stdatomic.h>

typedef struct {
    Store *store;
    Crew *crew;
    const Objective *objective;
    /* Candidates must keep the promises of what ships: no new imports, and the bounds of guards.h.
     */
    bool is_shipping;
    bool is_threaded;     /* The program, so that it must count atomically. */
    unsigned units_held;  /* By each worker at a time. */
    double deadline;      /* No request outlasts it. */
    atomic_long reused;   /* Scores that the store had. */
    atomic_long failures; /* Candidates that crashed, hung or outgrew their worker. */
    char *program;
    const char *argv[3];
} Prober;

/* One function of a unit, after the module's steps. */
typedef struct {
    const Unit *unit;
    char *name;
    GStrv neighbours; /* The unit's other functions that it calls or names. */
    GBytes *bitcode;
    Hash key;
    Properties properties;
} Slice;

Prober *prober_new(Store *store, const Objective *objective, unsigned jobs);
void prober_free(Prober *prober);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prober, prober_free)

/* Seconds after which any work on the unit has hung. */
double prober_patience(const Unit *unit);

/* Consumes the floating arguments. `patience` is in seconds. */
GVariant *prober_call(Prober *prober, double patience, Request request, GVariant *arguments,
                      GError **error);

/* The same, with the time and memory that this unit may take. */
GVariant *prober_call_about(Prober *prober, const Unit *unit, Request request, GVariant *arguments,
                            GError **error);

/* Fills in the unit's code, fingerprints, sites and what its code allows. */
bool prober_survey(Prober *prober, Unit *unit, GError **error);

/* Everything but the recipe that a unit's score depends on, short of a run. */
Hash prober_key(const Prober *prober, const Unit *unit);

/* These two are not for an objective that needs a run. */
Score prober_score_unit(Prober *prober, const Unit *unit, const Recipe *recipe);
Score prober_score_slice(Prober *prober, const Slice *slice, const Sequence *knobs,
                         const Sequence *steps);

/* Fills `trail` with the states before the recipe's last steps and after each of them. */
bool prober_walk(Prober *prober, const Unit *unit, const Recipe *recipe, Hash *trail,
                 GError **error);

/* A unit's code, made to count its operations. */
typedef struct {
    GBytes *code;
    GStrv functions; /* In the order of their counters. */
} Counted;

void counted_clear(Counted *counted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counted, counted_clear)

bool prober_count(Prober *prober, const Unit *unit, const Recipe *recipe, Form form,
                  Counted *counted, GError **error);

/* As for loader_new. A run that takes more than `patience` seconds has hung. */
typedef struct {
    const char *command;
    const char *const *environment;
    double patience;
} Host;

bool prober_run(Prober *prober, const Host *host, const Program *program, Outcome *outcome,
                GError **error);

/* An array that owns its Slices, or NULL if the recipe fails. */
GPtrArray *prober_cut(Prober *prober, const Unit *unit, const Recipe *recipe);

typedef struct {
    GStrv bodies;   /* The functions that have one; if it counts, in the order of their counters. */
    char *calls;    /* See stack_list_calls. */
    Score estimate; /* By static-ops, */
    Score proxy;    /* and by its profile. */
} Applied;

void applied_clear(Applied *applied);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Applied, applied_clear)

/* With FLAVOUR_PLAIN, writes the bitcode that a replay would. */
bool prober_apply(Prober *prober, const Unit *unit, const Recipe *recipe, Flavour flavour,
                  const char *output, Applied *applied, GError **error);

/* From the counters of FLAVOUR_TRAINING. NULL if the worker fails. */
GTree *prober_read_profile(Prober *prober, const Unit *unit, GBytes *stretch);

/* As spots_list, by the recipe's profile if it has one. */
GArray *prober_list_spots(Prober *prober, const Unit *unit, const Recipe *recipe);
