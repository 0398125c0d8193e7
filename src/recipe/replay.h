/* `hone`'s side of the handoff from a driver (handoff.h). */
#pragma once

#include "recipe/recipe.h"
#include "toolchain/job.h"

typedef struct {
    const Job *job;
    const char *stem;
    const char *mode; /* Empty to replay the lock. */
    const char *lock_path;
    const char *source;   /* As the lock names it. */
    const Recipe *recipe; /* If the mode has chosen it already. It must beat the plain compile. */
} Handoff;

bool replay_run(const Handoff *handoff, GError **error);

/* The recipe that a mode with a colon gives to a unit. */
Recipe *replay_choose(const char *mode, const Job *job, const char *bitcode, GError **error);
