/* What a tuning run tells whoever is watching. */
#pragma once

#include "support/score.h"

typedef struct {
    const char *activity;
    long probes;
    Score baseline;  /* Over all units; 0 until they are known. */
    Score best;      /* Likewise, as far as the search can tell. */
    double deadline; /* By clock_now; 0 if there is none. */
} Progress;

/* Called often and from any thread, but never from two at once. */
typedef void (*Watcher)(const Progress *progress);

/* A point on the way of a search. */
typedef struct {
    double seconds;
    long probes;
    Score best;
} Milestone;

static inline void progress_ignore(const Progress *) {}
