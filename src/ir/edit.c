/* Moving instructions, splitting blocks, and hiding values from later passes. */
#include "ir/edit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMBuilderRef builder_before(LLVMValueRef instruction) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(value_context(instruction));
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    return builder;
}

/* A builder stamps what it inserts with its own source position, so this one gets none. */
void instruction_insert(LLVMValueRef instruction, LLVMBasicBlockRef block, LLVMValueRef before) {
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(value_context(instruction));
    LLVMPositionBuilder(builder, block, before);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMInsertIntoBuilder(builder, instruction);
}

void instruction_move_before(LLVMValueRef instruction, LLVMValueRef place) {
    if (LLVMGetInstructionParent(instruction))
        LLVMInstructionRemoveFromParent(instruction);
    instruction_insert(instruction, LLVMGetInstructionParent(place), place);
}

LLVMValueRef block_body(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction) || LLVMIsALandingPadInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef block_first_splittable(LLVMBasicBlockRef block) {
    LLVMValueRef first = block_body(block);
    if (!LLVMGetPreviousBasicBlock(block))
        FOR_EACH_INSTRUCTION (instruction, block)
            first = LLVMIsAAllocaInst(instruction) ? LLVMGetNextInstruction(instruction) : first;
    return first;
}

LLVMValueRef point_after(LLVMValueRef value) {
    if (LLVMIsACallInst(value) && LLVMGetTailCallKind(value) == LLVMTailCallKindMustTail)
        return NULL;
    if (LLVMIsAArgument(value))
        return block_body(LLVMGetEntryBasicBlock(LLVMGetParamParent(value)));
    return LLVMIsAPHINode(value) ? block_body(LLVMGetInstructionParent(value))
                                 : LLVMGetNextInstruction(value);
}

LLVMBasicBlockRef block_split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(value_context(instruction), tail, "");
    /* Replacing a block also renames it in its successors' phis, unless it seems to have none. */
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(value_context(instruction));
    LLVMPositionBuilderAtEnd(builder, tail);
    LLVMValueRef dead_end = LLVMBuildUnreachable(builder);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMInstructionEraseFromParent(dead_end);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(first);
        instruction_insert(first, head, NULL);
    }
    return head;
}

LLVMBasicBlockRef edge_split(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from);
    LLVMBasicBlockRef middle = LLVMInsertBasicBlockInContext(value_context(exit), to, "");
    g_auto(LLVMBuilderRef) builder = builder_before(exit);
    LLVMPositionBuilderAtEnd(builder, middle);
    LLVMBuildBr(builder, to);
    FOR_EACH_PHI (phi, to)
        phi_add(phi, phi_value(phi, from), middle);
    block_redirect(from, to, middle);
    block_forget_predecessor(to, from);
    return middle;
}

bool block_is_redirectable(LLVMBasicBlockRef block) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(exit) || LLVMIsASwitchInst(exit);
}

void block_redirect(LLVMBasicBlockRef block, LLVMBasicBlockRef old, LLVMBasicBlockRef fresh) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        if (LLVMGetSuccessor(exit, i) == old)
            LLVMSetSuccessor(exit, i, fresh);
}

bool block_has_address(LLVMBasicBlockRef block) {
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            return true;
    return false;
}

void instruction_replace(LLVMValueRef instruction, LLVMValueRef value) {
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

bool instruction_is_jump(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
}

bool jump_reaches_return(LLVMValueRef instruction) {
    return instruction_is_jump(instruction) &&
           LLVMIsAReturnInst(block_body(LLVMGetSuccessor(instruction, 0)));
}

void jump_replace_with_return(LLVMValueRef jump) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(jump);
    LLVMBasicBlockRef exit = LLVMGetSuccessor(jump, 0);
    LLVMValueRef own = LLVMInstructionClone(block_body(exit));
    LLVMValueRef phi = operand_count(own) ? LLVMIsAPHINode(LLVMGetOperand(own, 0)) : NULL;
    if (phi && LLVMGetInstructionParent(phi) == exit)
        LLVMSetOperand(own, 0, phi_value(phi, from));
    instruction_move_before(own, jump);
    LLVMInstructionEraseFromParent(jump);
    block_forget_predecessor(exit, from);
}

LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value, const char *constraint) {
    static const char *const promises[] = {"nounwind", "willreturn", "memory"};
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef signature = LLVMFunctionType(type, &type, 1, false);
    g_autofree char *constraints = g_strdup_printf("=%s,0", constraint);
    LLVMValueRef statement = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints),
                                              false, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, signature, statement, &value, 1, "");
    /* A `memory` of 0 is memory(none). */
    for (size_t i = 0; i < G_N_ELEMENTS(promises); i++)
        LLVMAddCallSiteAttribute(
            call, FUNCTION_INDEX,
            LLVMCreateEnumAttribute(value_context(value), attribute_kind(promises[i]), 0));
    return call;
}

LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes) {
    LLVMContextRef context = value_context(pointer);
    LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(context), (uint64_t)bytes, true);
    return bytes == 0
               ? pointer
               : LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), pointer, &index, 1, "");
}

bool instruction_is_pure(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
        return false;
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
           LLVMIsACmpInst(instruction) || opcode == LLVMGetElementPtr || opcode == LLVMSelect;
}

bool instruction_is_plain_load(LLVMValueRef instruction) {
    return LLVMIsALoadInst(instruction) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}
