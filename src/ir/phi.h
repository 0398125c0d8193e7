/* Phis, whose list of predecessors the C API can only add to. */
#pragma once

#include "ir/llvm.h"

static inline LLVMValueRef phi_after(LLVMValueRef phi) {
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

#define FOR_EACH_PHI(item, block)                                                                  \
    FOR_EACH_(LLVMValueRef, item, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), phi_after)

/* An empty one, first in the block. */
LLVMValueRef phi_new(LLVMBasicBlockRef block, LLVMTypeRef type);

/* An empty one to take its place. */
LLVMValueRef phi_new_like(LLVMValueRef phi);

/* What a phi takes from one of its predecessors. */
LLVMValueRef phi_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

/* Adds an entry for each edge from the predecessor. */
void phi_add(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef predecessor);

/* The one value, besides itself, that it merges; NULL if there are several. */
LLVMValueRef phi_only_value(LLVMValueRef phi);

/* Replaces it with one that lacks the predecessor's entries, and returns that; or with poison. */
LLVMValueRef phi_without(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

/* Does so to all the block's phis. */
void block_forget_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor);

/* An operand of an instruction. A phi reads its own at the end of a predecessor. */
typedef struct {
    LLVMValueRef user;
    unsigned operand;
    LLVMBasicBlockRef block; /* Where it is read. */
} Reading;

/* Every Reading of a value that is not a constant. */
GArray *value_readings(LLVMValueRef value);
