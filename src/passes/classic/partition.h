/* Congruence by partitioning. */
#pragma once

#include "ir/flow.h"

/* Makes every operand the earliest congruent value that dominates it, and erases nothing. Equal
 * computations then have equal operands, which is the name space that code motion works in. */
void values_rename(const Flow *flow);
