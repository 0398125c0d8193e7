/* The models of edits. Each learns from the rows of the fold's training projects. */
#pragma once

#include "learn/corpus.h"

void belief_fit(const GArray *rows, Fold fold, CueWeights *weights);
void surrogate_fit(const GArray *rows, Fold fold, CueWeights *weights);

/* Appends Leaves. */
void tree_fit(const GArray *rows, Fold fold, GArray *leaves);

/* How one step bears on another that is added next to it. */
typedef struct {
    bool undoes; /* `other`, when it follows; otherwise it enables `other` that follows it. */
    uint8_t step, other;
    double observed, expected; /* Trials of `other` there that changed nothing, or that gained. */
    double strength;           /* In standard deviations. */
} Relation;

/* The strongest first. */
GArray *relations_find(const GArray *rows, Fold fold);

/* Counts those of the relations that the held-out projects can test, and those that hold there. */
void relations_test(const GArray *relations, const GArray *rows, Fold fold, unsigned *tested,
                    unsigned *held);
