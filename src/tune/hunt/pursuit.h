/* A hunt over a project's units, for an objective that can score one. */
#pragma once

#include "tune/hunt/hunt.h"

typedef struct {
    Project *project;
    const Method *method;
    GArray *milestones;
    double deadline; /* Of the whole run, for its progress; 0 if there is none. */
    Judge judge;     /* The caller clears it. */
} Pursuit;

/* Opens the judge, and scores the baselines. */
bool pursuit_open(Pursuit *pursuit, GError **error);

/* Sets each unit's `best`. */
Progress pursuit_search(const Pursuit *pursuit, Allowance allowance);

/* Its two halves: the units to search, in order and with their purses; and the search of some. */
GPtrArray *pursuit_list(const Pursuit *pursuit, long probes);
Progress pursuit_hunt(const Pursuit *pursuit, GPtrArray *units, double deadline);
