/* The table of pools. */
#include "passes/pool.h"

#include <string.h>

#define SUBSET "classic:"

const Pool POOLS[] = {
    {"default", "Trusted steps and knobs", TIER_TRUSTED},
    {"all", "Also the experimental ones; requires --check", TIER_EXPERIMENTAL},
    {"flags", "Only the options of stock clang, for `hone export`", TIER_TRUSTED, .is_stock = true},
    {"classic", "The transformations of both papers; " SUBSET "LETTERS picks some", TIER_TRUSTED,
     "acdglmnoprstuvxyz"},
    {"classic-16", "The sixteen of the first paper", TIER_TRUSTED, "cdglmnoprstuvxyz"},
    {},
};

bool letters_read(const char *letters, Sequence *sequence, GError **error) {
    *sequence = (Sequence){};
    if (strlen(letters) > SEQUENCE_CAPACITY)
        return fail(error, ERROR_USAGE, "a sequence may have at most %d steps", SEQUENCE_CAPACITY);
    for (const char *at = letters; *at; at++) {
        if (step_of_letter(*at) < 0)
            return fail(
                error, ERROR_USAGE,
                "letter %d of '%s' is not one of the classic pool's; see `hone list passes`",
                (int)(at - letters) + 1, letters);
        sequence_append(sequence, (Gene){(uint16_t)step_of_letter(*at)});
    }
    return true;
}

static bool read_subset(const char *text, Pool *pool, GError **error) {
    *pool = (Pool){text, "", TIER_TRUSTED, text + strlen(SUBSET)};
    Sequence steps;
    if (!letters_read(pool->letters, &steps, error))
        return false;
    for (const char *at = pool->letters; *at; at++)
        if (strchr(at + 1, *at))
            return fail(error, ERROR_USAGE, "pool '%s' names '%c' twice", text, *at);
    return steps.length > 0 || fail(error, ERROR_USAGE, "pool '%s' names no letter", text);
}

bool pool_read(const char *text, Pool *pool, GError **error) {
    for (const Pool *row = POOLS; row->name; row++) {
        *pool = *row;
        if (g_str_equal(row->name, text))
            return true;
    }
    return g_str_has_prefix(text, SUBSET)
               ? read_subset(text, pool, error)
               : fail(error, ERROR_USAGE, "unknown pool '%s'; see `hone list pools`", text);
}

bool pool_has_step(const Pool *pool, unsigned kind, const Target *target) {
    const Step *step = step_at(kind);
    return step->tier <= pool->highest && step_applies(step, target) &&
           (!pool->letters || (step->letter && strchr(pool->letters, step->letter)));
}

unsigned pool_knob_choices(const Pool *pool, unsigned kind, const Target *target) {
    const Knob *knob = knob_at(kind);
    for (const char *const *option = target->options; *option; option++)
        if (parameter_is_named(&knob->parameter, *option + strspn(*option, "-")))
            return 0;
    if (pool->letters || knob->is_fixed || knob->tier > pool->highest ||
        !(knob->families & target->family))
        return 0;
    return parameter_choices(&knob->parameter) - ((knob->last_fails_on & target->family) != 0);
}
