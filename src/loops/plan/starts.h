/* Schedules to begin a search with, from a model of registers and caches, and those near to one. */
#pragma once

#include "loops/plan/designs.h"

/* Legal Sequences for sizes like the shape's, the likeliest first. */
GArray *schedules_start(const Model *model, const Shape *shape, const Hardware *hardware,
                        Caches caches);

/* Sequences that differ by one move or one value, the likeliest first. They need not be legal. */
GArray *schedules_near(const Sequence *schedule);
