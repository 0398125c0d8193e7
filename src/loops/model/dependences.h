/* Which accesses must stay in order. */
#pragma once

#include "loops/model/model.h"

/* The pairs of points at which both name one element. */
Set elements_meet(const Term *first, const Term *second);

/* Of some pairs, those in which the first point at moment `a` comes before the second at `b`; or
 * with `is_swapped`, the second at `a` before the first at `b`. */
Set pairs_in_order(Set pairs, Moment a, Moment b, bool is_swapped);

void dependences_find(Model *model);
