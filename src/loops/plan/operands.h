/* Which operands of a phase's core are packed, and which are computed once for a clean stream. */
#pragma once

#include "loops/plan/plan.h"

/* `ties` is as for phases_find. */
void operands_choose(const Plan *plan, Phase *phase, const GPtrArray *ties);
