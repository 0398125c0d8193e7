/* The file that a run's counters (ir/counters.h) lie in, and what they say afterwards. */
#pragma once

#include "ir/counters.h"
#include "tune/project/project.h"

/* The operations of one run. */
typedef struct {
    Score total;
    GPtrArray *functions; /* For each unit, a tree of its functions' counts. */
} Census;

void census_clear(Census *census);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

Score census_of_unit(const Census *census, const Unit *unit);

typedef struct {
    const GPtrArray *units;
    char *setting; /* For the environment of a run. */
    int file;      /* -1 until it is open. */
} Tally;

/* Whether its target can count. */
bool tally_serves(const Unit *unit);

/* Each thread has a file of its own. */
bool tally_open(Tally *tally, const Project *project, GError **error);
void tally_clear(Tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

/* `codes` has what each unit ran. Leaves the counters at zero. Adds the units that were loaded to
 * `loaded`, if that is not NULL. */
void tally_read(const Tally *tally, const Counted *const *codes, Census *census, GPtrArray *loaded);

/* A unit's counters, up to the last that is not zero; NULL if no run loaded it. Leaves them at
 * zero. */
GBytes *tally_take(const Tally *tally, const Unit *unit);
