/* What the stores hold about one field: trials of edits, and units with their winning recipes. */
#pragma once

#include "knowledge/knowledge.h"
#include "tune/workers/unit.h"

typedef struct {
    Edit edit;
    unsigned project;
    unsigned climb; /* The search that it is from, counted within its part. */
    float gain;     /* 0 if it did not beat its leader. */
    float cost;     /* Its time, against the mean of its search. */
    bool is_idle;   /* It scored the same. */
} Row;

#define FOR_EACH_ROW(row, rows)                                                                    \
    for (const Row *row = (const Row *)(rows)->data;                                               \
         row - (const Row *)(rows)->data < (rows)->len; (row)++)

typedef struct {
    Field field;
    unsigned projects;
    unsigned last_store;
    unsigned climbs[PART_COUNT];
    GArray *rows[PART_COUNT];
    GPtrArray *units; /* Each has its winner as `best`, and its project as `number`. */
} Corpus;

/* Under cross-validation each project is in one fold, which is held out from training in turn. */
enum { FOLDS = 5 };
typedef struct {
    unsigned held; /* FOLDS to train on everything. */
} Fold;

static inline bool fold_trains(Fold fold, unsigned project) {
    return project % FOLDS != fold.held;
}

static inline unsigned corpus_folds(const Corpus *corpus) {
    return corpus->projects > 1 ? MIN(corpus->projects, FOLDS) : 0;
}

/* An array that owns a Corpus for each field. Each store is one project, and is named by the lock
 * beside it. The units' bitcode is written into `folder`. */
GPtrArray *corpora_read(const Words *locks, const char *folder, GError **error);
