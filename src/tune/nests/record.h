/* What is found out about one loop nest of the program. */
#pragma once

#include "loops/variant.h"
#include "tune/workers/unit.h"

/* A shape that the training run showed. */
typedef struct {
    Shape shape;      /* It gives the flags, and the sizes that matter under them. */
    uint32_t strides; /* Those of its sizes that are in strides. */
    double calls;     /* 0 for one that is made up. */
    int64_t work, longest;
} Sample;

typedef struct Record {
    const Unit *unit;
    Variant name; /* With no shape and no schedule. */
    const struct Record *outer;
    uint32_t sizes, flags;
    char *file; /* Empty if it is not known. */
    unsigned line;
    char *reason; /* Why it is left alone; NULL as long as it is not. */
    double heat;  /* Its function's part of the run. */
    GArray *samples;

    GArray *variants;
    GArray *speedups;    /* For each of those, by itself over the original loops; NAN if it was not
                            timed. */
    double reassociated; /* What regrouping sums would add to that, as a factor; 0 if it was not
                            tried. */
} Record;

Record *record_new(const Unit *unit, const char *function, unsigned number, Hash hash);
void record_free(Record *record);

/* Keeps the first reason. */
void record_leave(Record *record, const char *reason);

/* Whether timing it by itself leaves no doubt that it gains. */
bool record_is_sure(const Record *record);
