/* Distribution and fusion: which statements share their loops. */
#pragma once

#include "loops/plan/band.h"
#include "loops/plan/schedule.h"

/* How many outer loops hold every statement and some further loop. */
unsigned parts_most_kept(const Model *model);

/* Bands, in the order that they run. */
GPtrArray *parts_find(const Model *model, unsigned kept, Grouping grouping);
