/* What varies in a nest and what does not. */
#pragma once

#include "loops/nest/nest.h"

typedef enum {
    NATURE_FIXED = 1, /* The same throughout, provided that the nest does not overwrite it. */
    NATURE_COUNTED,   /* It follows from the counters. */
    NATURE_DATA,
} Nature;

Nature nature_of(const Nest *nest, LLVMValueRef value);

/* Whether it is fixed, or follows from the counters of this loop and those around it. After its
 * loop, a value no longer follows that loop's counter. */
bool value_is_at_hand(const Nest *nest, LLVMValueRef value, const Level *place);

/* Whether it is a header's phi that each iteration adds to, by fixed amounts and in inner loops. */
bool phi_is_counter(const Nest *nest, LLVMValueRef phi);

/* The operand through which an addition of something fixed leads back to a phi; or NULL. */
LLVMValueRef increment_operand(const Nest *nest, LLVMValueRef value);

/* Whether two fixed values are computed in the same way. */
bool values_are_alike(const Nest *nest, LLVMValueRef a, LLVMValueRef b);

/* Whether it can trap, so that it may be computed ahead only where the nest would compute it. */
bool value_may_trap(LLVMValueRef instruction);

/* NULL if there is none. */
const Input *input_find(const Nest *nest, Input like);

/* Adds it if it is new. NULL if there are too many. */
const Input *input_take(Nest *nest, Input like);

const Input *input_of_symbol(const Nest *nest, unsigned symbol);

/* What is left of a pointer without its offsets. */
LLVMValueRef pointer_origin(LLVMValueRef pointer);

/* Whether it is a variable's own address. */
bool pointer_is_variable(LLVMValueRef pointer);

/* Whether nothing that is written under one of two origins can be reached under the other. */
bool origins_are_distinct(LLVMValueRef a, LLVMValueRef b);

/* Of an instruction or a constant expression; otherwise 0. */
LLVMOpcode opcode_of(LLVMValueRef value);

/* Of a load or a store. */
LLVMTypeRef access_type(LLVMValueRef access);
int64_t access_bytes(LLVMValueRef access);

/* Without a call's callee. */
unsigned argument_count(LLVMValueRef value);
