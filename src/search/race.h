/* Compares things whose measures are noisy. They run in rounds, in a fresh random order each time,
 * and only runs of one round are compared, so that a machine's slow spells cancel. */
#pragma once

#include "search/interval.h"
#include "support/random.h"

enum { MOST_MEASURES = 9 };

typedef struct {
    double of[MOST_MEASURES];
} Values;

typedef struct {
    Values known; /* NAN for a measure that only runs can tell. */
    GArray *laps; /* NULL until it has run. */
    bool has_failed;
} Entrant;

void entrant_clear(Entrant *entrant);

typedef struct {
    /* Runs an entrant once, and fills in what is not known. False if the entrant fails. */
    bool (*run)(Entrant *entrant, Values *values, void *data);
    /* Whether another round of so many runs is allowed. */
    bool (*has_time)(unsigned runs, void *data);
    void *data;
    GRand *random;
    unsigned rounds; /* So far. */
    unsigned since;  /* Earlier rounds count for nothing. */
} Track;

/* Runs each entrant that has not failed. False, with nothing run, if there is no time. */
bool race_round(Track *track, const GPtrArray *entrants);

/* The weighted sum of the measures' relative differences, which is negative if `values` are the
 * better. */
double race_weigh(const Values *values, const Values *reference, const Values *weights);

/* That, over the rounds that two entrants have shared. If it needs runs and there are none, its
 * middle is NAN. */
Interval race_compare(const Track *track, const Entrant *entrant, const Entrant *reference,
                      const Values *weights);

/* Whether it is not worth any more runs. */
bool race_is_behind(const Track *track, const Entrant *entrant, const Entrant *leader,
                    const Values *weights);

/* The median of one measure. */
double race_value(const Track *track, const Entrant *entrant, unsigned measure);

/* How each entrant differs in one measure from the first, by all the rounds together: `middle` and
 * `error` alone are set. NAN for one that has no score. The caller frees them. */
Interval *race_levels(const Track *track, const GPtrArray *entrants, unsigned measure);

/* Runs up to so many rounds, and removes from `field` those that fail or fall clearly behind.
 * With `halves`, it also drops the slower half at even intervals. It leaves the leader first. */
void race_run(Track *track, GPtrArray *field, const Values *weights, unsigned rounds, bool halves);
