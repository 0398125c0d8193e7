/* The moves for one band, from a model of registers and caches. */
#pragma once

#include "loops/plan/plan.h"

typedef struct {
    double first, second, third; /* Bytes. */
} Caches;

enum { MOST_DESIGNS = 8 };

/* Legal Sequences for sizes like the shape's, the likeliest first. They live in the model's realm.
 */
const GArray *designs_find(const Model *model, const Band *band, const Shape *shape,
                           const Hardware *hardware, Caches caches);
