/* The calling side of the requests about nests. Each gives NULL, or NAN, if it fails. */
#pragma once

#include "tune/nests/record.h"
#include "tune/workers/prober.h"

/* Records for a unit's nests, from some bitcode of it. The array owns them. */
GPtrArray *ask_sightings(Prober *prober, const Unit *unit, const char *bitcode);

/* Fills in each sample, of which only the values are known, and returns why each cannot be
 * transformed, or "". */
Words *ask_gauges(Prober *prober, const Record *record, GArray *samples);

/* One search: for a variant, on some of a nest's samples. */
typedef struct {
    Record *record;
    Variant variant; /* It borrows the record's name. */
    GArray *samples;
    double effort; /* Against other quests. With 0, only the first few schedules are tried. */
} Quest;

/* Sequences. */
GArray *ask_starts(Prober *prober, const Quest *quest, bool reassociates);

/* An object. */
GBytes *ask_trial(Prober *prober, const Quest *quest, const Sequence *schedule, bool reassociates);

/* Timing, on the calling thread's worker. */
typedef struct {
    Prober *prober;
    const Quest *quest;
    double patience; /* For one run of the original loops on all samples. */
    GArray *usual;   /* Their seconds on each; NULL until the first lap. */
} Stopwatch;

/* Makes sure that the worker has the data. */
bool stopwatch_start(Stopwatch *stopwatch);

/* Its time over the original loops', as a geometric mean. */
double stopwatch_lap(Stopwatch *stopwatch, GBytes *object, bool compares);
