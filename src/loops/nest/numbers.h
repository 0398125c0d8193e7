/* Integers, addresses and conditions as functions of the counters. Each gives NULL for a value that
 * is no such function. `place` is the loop in which the value is used. */
#pragma once

#include "loops/nest/nest.h"

const Number *number_of(Nest *nest, LLVMValueRef value, const Level *place);

/* The points where it is true. */
const Set *condition_of(Nest *nest, LLVMValueRef value, const Level *place);

/* The points where control goes this way. `from` must have its domain. */
Set edge_domain(Nest *nest, const Block *from, LLVMBasicBlockRef to);

/* `base` may be NULL. */
Number *number_simple(Nest *nest, Affine a, const Input *base);

/* a + factor * b, or with a factor of 0 their product. Either may be NULL. */
Number *number_combine(Nest *nest, const Number *a, int64_t factor, const Number *b);

/* Where sign * (a - b) is at least `least`, or with a sign of 0 where they are equal. */
const Set *numbers_compare(Nest *nest, const Number *a, const Number *b, int64_t sign,
                           int64_t least);

/* Where strides are in bytes, as Fortran's are, makes them whole elements. */
void address_count_elements(Nest *nest, LLVMValueRef access, LLVMValueRef pointer, int64_t bytes);
