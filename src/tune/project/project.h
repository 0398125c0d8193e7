/* The user's project, recorded: what tuning and studies both begin with. */
#pragma once

#include "cluster/cluster.h"
#include "knowledge/knowledge.h"
#include "objective/goal.h"
#include "recipe/starts.h"
#include "tune/project/leftovers.h"
#include "tune/project/progress.h"
#include "tune/project/runner.h"
#include "tune/workers/prober.h"

typedef struct {
    Goal goal;
    const Objective
        *objective;   /* One of the goal's that can score a unit by itself; may be NULL. */
    bool is_unitwise; /* That is all there is to measure. */
    Bounds bounds;
    const Knowledge *knowledge; /* May be NULL. */
    const char *const *command; /* NULL when there is a database. */
    const char *database;       /* compile_commands.json or its folder; may be NULL. */
    const char *check;          /* May be NULL. */
    const char *const *runs;    /* These three may be NULL. */
    const char *const *validations;
    const char *const *outputs;
    const char *measure;   /* NULL unless the goal has METER_COMMAND. */
    double tolerance;      /* NAN if none was given. */
    const char *lock_path; /* Resolved. */
    double budget;         /* Seconds; 0 if none was given. */
    long probes;           /* 0 if none was given. */
    uint64_t seed;
    unsigned jobs;
    Watcher watcher;
    Cluster cluster;
    const char *const *argv; /* Of the command, for a cluster's jobs to repeat. */
} Options;

typedef struct {
    const Options *options;
    double start; /* By clock_now. */
    Lock *lock;
    GPtrArray *database;
    Store *store;
    char *journal;
    Sentry *sentry;
    Prober *prober;
    Build *build;
    Runner *runner; /* Of --run and of --validate; each may be NULL. */
    Runner *validator;
    GPtrArray *units; /* By name, each once. */
    GTree *handovers; /* A reason to the number of compiles handed over for it. */
    GTree *images;    /* Of the baseline; see build_measure_images. */
    GArray *replays;  /* The Notes of kind NOTE_REPLAY since it was emptied, without strings. */
    bool is_recording;
    bool holds_result; /* What is built is what the lock gives. */
} Project;

/* Builds, checks and runs the baseline, and reads its units. It borrows the options. */
Project *project_open(const Options *options, GError **error);
void project_close(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_close)

void project_announce(const Project *project, const char *activity);
