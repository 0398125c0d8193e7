/* The lock that a run leaves. `finalists` has one for each unit, or NULL for a plain compile. */
#pragma once

#include "tune/project/project.h"

Lock *locking_compose(const Project *project, const Finalist *const *finalists);

/* `date` must be before the trials, or make would take their objects for stale. */
bool locking_write(const Project *project, const Finalist *const *finalists, struct timespec date,
                   GError **error);

/* Writes an empty lock if there is none. Dependency files name it, and make remakes whatever
 * depends on a missing file. */
bool locking_ensure(const char *path, GError **error);
