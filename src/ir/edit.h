/* Edits that the C API leaves to its callers. */
#pragma once

#include "ir/phi.h"

/* A builder that inserts before the instruction, with its source position. */
LLVMBuilderRef builder_before(LLVMValueRef instruction);

/* For an instruction that is in no block. With `before` NULL, it goes at the block's end. */
void instruction_insert(LLVMValueRef instruction, LLVMBasicBlockRef block, LLVMValueRef before);
void instruction_move_before(LLVMValueRef instruction, LLVMValueRef place);

/* Gives its uses to `value`, and erases it. */
void instruction_replace(LLVMValueRef instruction, LLVMValueRef value);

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

/* Whether the block ends in a branch or a switch, whose edges can be split and redirected. */
bool block_is_redirectable(LLVMBasicBlockRef block);

/* Changes every edge from `block` to `old`, and no phi. */
void block_redirect(LLVMBasicBlockRef block, LLVMBasicBlockRef old, LLVMBasicBlockRef fresh);

/* Puts one new block on all the edges between these two. `from` must be redirectable. */
LLVMBasicBlockRef edge_split(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Whether the program takes its address, for a computed `goto`. */
bool block_has_address(LLVMBasicBlockRef block);

/* A branch with no condition. */
bool instruction_is_jump(LLVMValueRef instruction);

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
