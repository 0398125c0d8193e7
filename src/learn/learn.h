/* `hone learn`: from stores to a model, with each part's accuracy on projects that it left out. */
#pragma once

#include "cluster/cluster.h"
#include "knowledge/knowledge.h"
#include "support/json.h"
#include "tune/project/progress.h"

typedef struct {
    const Words *locks;  /* Beside the stores. The first store also keeps the scores made here. */
    unsigned count;      /* Of the best recipes for units. Functions get twice as many. */
    unsigned candidates; /* Winners, and shared subsequences, that are tried on all the code. */
    unsigned jobs;
    Watcher watcher;
    Cluster cluster;
    const char *lock; /* In a cluster's job, beside the store for the scores. */
    bool skips_folds; /* Recipes are not cross-validated. */
} Lesson;

/* Adds the experts to `knowledge`, and returns the report that docs/learning.md describes. */
json_t *learn(const Lesson *lesson, Knowledge *knowledge, GError **error);

/* A cluster's job: scores the recipes that some folds of some experts try. */
bool learn_serve(const Lesson *lesson, GError **error);
