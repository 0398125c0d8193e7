/* Tuning each unit by itself, for an objective that can score one. */
#pragma once

#include "tune/hunt.h"
#include "tune/tune.h"

typedef struct {
    Project *project;
    const Method *method;
    GArray *milestones;
    double deadline; /* Of the whole run, for its progress; 0 if there is none. */
    Judge judge;     /* The caller clears it. */
} Pursuit;

/* Opens the judge, and scores the baselines. */
bool unitwise_open(Pursuit *pursuit, GError **error);

/* Sets each unit's `best`. */
Progress unitwise_search(const Pursuit *pursuit, Allowance allowance);

/* All that follows project_open, when that objective is the whole goal. */
bool unitwise_tune(Project *project, const Method *method, TuneResult *result, GError **error);
