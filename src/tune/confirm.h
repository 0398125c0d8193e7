/* Confirms finalists in the user's own build, and writes the lock. */
#pragma once

#include "tune/build.h"
#include "tune/tune.h"

typedef struct {
    const TuneOptions *options;
    TuneResult *result;
    const Lock *old_lock;
    const char *journal;
    Build *build;
    GArray *replays; /* The Notes of kind NOTE_REPLAY from the trial under way, without strings. */
    Progress progress;
} Confirmation;

/* Sets `shipped` for every unit, and the result's images. Unless it fails, the build in place is a
 * replay of the lock. */
bool confirm(Confirmation *confirmation, GError **error);
