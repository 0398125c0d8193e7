/* Integers and addresses as functions of the counters. Each gives NULL for a value that is no such
 * function. `place` is the loop in which the value is used. */
#pragma once

#include "loops/nest/nest.h"

const Number *number_of(Nest *nest, LLVMValueRef value, const Level *place);

/* An operand's true value, with the Demands that it takes for that not to have wrapped. */
const Number *number_read(Nest *nest, LLVMValueRef user, unsigned index, bool is_signed);

/* `base` may be NULL. */
Number *number_simple(Nest *nest, Affine a, const Input *base);

/* a + factor * b, or with a factor of 0 their product. Either may be NULL. */
Number *number_combine(Nest *nest, const Number *a, int64_t factor, const Number *b);

/* Where strides are in bytes, as Fortran's are, makes them whole elements. */
void address_count_elements(Nest *nest, LLVMValueRef access, LLVMValueRef pointer, int64_t bytes);
