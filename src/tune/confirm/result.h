/* What a tuning run gives back. */
#pragma once

#include "search/search.h"
#include "tune/program/assessment.h"

typedef struct {
    GPtrArray *units;       /* By name. */
    GTree *handovers;       /* As in a Project. */
    GTree *baseline_images; /* See build_measure_images. Empty unless the objective is size. */
    GTree *images;
    GArray *milestones;
    Assessment *assessment; /* NULL if the units were tuned each by itself. */
    char *shadowing_lock;   /* Another lock that some source would find first, or NULL. */
    double budget;          /* Seconds, given or chosen; 0 for none. */
    double seconds;
    double cpu_seconds;
    long probes;
    long reused;
    long failures;
    bool is_partial;  /* Only what had changed since the lock was written was searched. */
    bool interrupted; /* The search was cut short by a signal. */
} TuneResult;

void tune_result_free(TuneResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TuneResult, tune_result_free)
