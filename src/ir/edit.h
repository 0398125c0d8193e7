/* Edits that the C API leaves to its callers. */
#pragma once

#include "ir/llvm.h"

/* A builder that inserts before the instruction, with its source position. */
LLVMBuilderRef builder_before(LLVMValueRef instruction);

void instruction_move_before(LLVMValueRef instruction, LLVMValueRef place);

/* The first instruction after the block's phis and landing pad. */
LLVMValueRef block_body(LLVMBasicBlockRef block);

/* The first instruction before which the block may be split: the entry block's allocations must
 * stay in it, to be part of the fixed frame. */
LLVMValueRef block_first_splittable(LLVMBasicBlockRef block);

/* Where an argument's or an instruction's value is first at hand, or NULL if nothing may be put
 * there. */
LLVMValueRef point_after(LLVMValueRef value);

/* Moves all that comes before the instruction into a new block, which takes over the old one's
 * predecessors, and which the caller must terminate. */
LLVMBasicBlockRef block_split_before(LLVMValueRef instruction);

/* What a phi takes from one of its predecessors. */
LLVMValueRef phi_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

/* Removes one predecessor's entries from the block's phis. */
void block_forget_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor);

/* Whether the instruction is a jump to a block that only returns. */
bool jump_reaches_return(LLVMValueRef instruction);

/* Returns on the spot instead. */
void jump_replace_with_return(LLVMValueRef jump);

/* The value through an empty `asm` statement, which no pass can see through or compute again. It
 * must be a pointer or an integer that fits a register of the class `constraint`. */
LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value, const char *constraint);

/* A pointer so many bytes on, with no promise of staying inside its object. */
LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes);

/* Neither touches memory nor can trap, so it may run anywhere that its operands are at hand. */
bool instruction_is_pure(LLVMValueRef instruction);

/* Neither volatile nor atomic. */
bool instruction_is_plain_load(LLVMValueRef instruction);
