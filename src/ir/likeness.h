/* Whether instructions do the same thing, so that one with phis for operands could replace them. */
#pragma once

#include "ir/llvm.h"

/* The same operation on operands of the same types. False for every kind that is not understood. */
bool instructions_are_alike(LLVMValueRef a, LLVMValueRef b);

/* Whether the operand may become a phi. */
bool operand_may_vary(LLVMValueRef instruction, unsigned operand);

/* Roughly how many machine instructions it takes. */
int instruction_cost(LLVMValueRef instruction);

/* Drops the promises of `merged` (flags, alignment, metadata, attributes) that `other`, which is
 * alike, does not make. */
void instruction_share_promises(LLVMValueRef merged, LLVMValueRef other);

/* The same, and its source line too if that differs. */
void instruction_weaken(LLVMValueRef merged, LLVMValueRef other);

/* Drops all metadata but this kind and the source position. */
void instruction_keep_only(LLVMValueRef instruction, const char *metadata);

/* Whether the call is to an intrinsic that computes its result from any operands. */
bool call_is_arithmetic(LLVMValueRef call);
