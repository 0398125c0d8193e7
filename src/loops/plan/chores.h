/* From a band's statements to chores. */
#pragma once

#include "loops/plan/plan.h"

/* They have only their members, terms and domains. */
GPtrArray *chores_make(const Model *model, const Band *band);

/* Whether its domain decides the dim. */
bool chore_can_settle(const Chore *chore, unsigned dim);

/* Settles what it can of these dims, the stream first, and fills in all else but `is_core` and
 * `is_promoted`. False if its terms cannot be masked exactly. */
bool chore_finish(Chore *chore, const Plan *plan, Dims dims);
