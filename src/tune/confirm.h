/* Confirms finalists in the user's own build, and writes the lock. */
#pragma once

#include "tune/tune.h"
#include "tune/workload.h"

typedef struct {
    Project *project;
    Workload *workload; /* May be NULL. */
    TuneResult *result;
    Progress progress;
} Confirmation;

/* Sets `shipped` for every unit, and the result's images. Unless it fails, the build in place is a
 * replay of the lock. */
bool confirm(Confirmation *confirmation, GError **error);
