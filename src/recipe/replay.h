/* `hone`'s side of the handoff from a driver (handoff.h). */
#pragma once

#include "support/error.h"
#include "toolchain/job.h"

typedef struct {
    const Job *job;
    const char *stem;
    const char *mode; /* Empty to replay the lock. */
    const char *lock_path;
    const char *source; /* As the lock names it. */
} Handoff;

bool replay_run(const Handoff *handoff, GError **error);
