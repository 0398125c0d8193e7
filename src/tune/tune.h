/* `hone tune`: record the baseline, search, confirm in the user's own build, and write the lock. */
#pragma once

#include "objective/objective.h"
#include "passes/pool.h"
#include "search/search.h"
#include "tune/progress.h"
#include "tune/unit.h"

typedef struct {
    const Objective *objective;
    const Pool *pool;
    const Method *method;
    const char *const *command; /* NULL when there is a database. */
    const char *database;       /* compile_commands.json or its folder; may be NULL. */
    const char *check;          /* May be NULL. */
    const char *lock_path;      /* Resolved. */
    double budget;              /* Seconds; 0 if none was given. */
    long probes;                /* 0 if none was given. */
    uint64_t seed;
    unsigned jobs;
    Watcher watcher;
} TuneOptions;

typedef struct {
    GPtrArray *units;       /* By name. */
    GTree *handovers;       /* A reason to the number of compiles handed over for it. */
    GTree *baseline_images; /* See build_measure_images. */
    GTree *images;
    char *shadowing_lock; /* Another lock that some source would find first, or NULL. */
    double budget;        /* Seconds, given or chosen; 0 for none. */
    double seconds;
    double cpu_seconds;
    long probes;
    long reused;
    long failures;
    bool interrupted; /* The search was cut short by a signal. */
} TuneResult;

/* On failure the lock holds nothing that was not checked, and no candidate's files are left. The
 * first signal ends the search; a second fails with ERROR_INTERRUPTED. */
TuneResult *tune(const TuneOptions *options, GError **error);
void tune_result_free(TuneResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TuneResult, tune_result_free)
