/* Pools: named sets of steps and knobs that a search may draw from. */
#pragma once

#include "passes/knob.h"
#include "passes/step.h"

typedef struct {
    const char *name;
    const char *summary;
    Tier highest; /* Beyond TIER_TRUSTED, a result must pass the user's --check. */
} Pool;

/* Ends with a row without a name. The first is the default. */
extern const Pool POOLS[];

bool pool_has_step(const Pool *pool, unsigned kind, const Target *target);

/* A knob that the user's own flags set is not ours to change. */
bool pool_has_knob(const Pool *pool, unsigned kind, const Target *target);
