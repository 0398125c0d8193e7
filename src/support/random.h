/* Seeded random numbers. */
#pragma once

#include "support/hash.h"

#include <glib.h>

static inline GRand *random_new(Hash seed) {
    const guint32 halves[] = {(guint32)seed, (guint32)(seed >> 32)};
    return g_rand_new_with_seed_array(halves, G_N_ELEMENTS(halves));
}

/* From 0 up to, but not including, `limit`, which must be positive. */
static inline unsigned random_below(GRand *random, unsigned limit) {
    return (unsigned)g_rand_int_range(random, 0, (gint32)limit);
}
