/* Conditions as sets of points. A pointer is NULL for a condition that does not follow from the
 * counters. `place` is the loop in which the value is used. */
#pragma once

#include "loops/nest/nest.h"

/* The points where it is true. */
const Set *condition_of(Nest *nest, LLVMValueRef value, const Level *place);

/* The points where control goes this way. `from` must have its domain. */
Set edge_domain(Nest *nest, const Block *from, LLVMBasicBlockRef to);

/* Where sign * (a - b) is at least `least`, or with a sign of 0 where they are equal. */
const Set *numbers_compare(Nest *nest, const Number *a, const Number *b, int64_t sign,
                           int64_t least);
