/* What a register tile does, and in what order. */
#pragma once

#include "loops/plan/plan.h"

/* `ties` has the pairs that can lie in one register tile. Fills in the plan's phases, but for their
 * packs. False if no order keeps the dependences. */
bool phases_find(Plan *plan, GPtrArray *chores, const GPtrArray *ties);

/* Whether a step of a clean stream may change elements of this array other than its chores' own. */
bool phase_disturbs(const Plan *plan, const Phase *phase, const GPtrArray *ties,
                    const Array *array);
