/* The table of pools. */
#include "passes/pool.h"

#include <string.h>

const Pool POOLS[] = {
    {"default", "Trusted steps and knobs", TIER_TRUSTED},
    {"all", "Also the experimental ones; requires --check", TIER_EXPERIMENTAL},
    {0},
};

bool pool_has_step(const Pool *pool, unsigned kind, const Target *target) {
    return step_at(kind)->tier <= pool->highest && step_applies(step_at(kind), target);
}

bool pool_has_knob(const Pool *pool, unsigned kind, const Target *target) {
    const Knob *knob = knob_at(kind);
    for (const char *const *option = target->options; *option; option++)
        if (parameter_is_named(&knob->parameter, *option + strspn(*option, "-")))
            return false;
    return knob->tier <= pool->highest && (knob->families & target->family);
}
