/* Confirms finalists in the user's own build, and writes the lock. */
#pragma once

#include "tune/confirm/result.h"
#include "tune/hunt/judge.h"

typedef struct {
    Project *project;
    TuneResult *result;
    Progress progress;
    bool is_disturbed; /* The build in place is some candidate's. */
    /* For finalists that were measured together, and so stand or fall together: told when some have
     * been set back, to name the next to try as `found`, with none `shipped`. Otherwise NULL. */
    bool (*reconsider)(void *data, GError **error);
    void *data;
    const Judge *judge; /* That can score a repaired recipe without a build; otherwise NULL. */
} Confirmation;

/* Sets `shipped` for every unit, and the result's images. Unless it fails, the build in place is a
 * replay of the lock. */
bool confirm(Confirmation *confirmation, GError **error);
