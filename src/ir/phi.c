/* Making phis, and making them again with fewer entries. */
#include "ir/phi.h"

#include <llvm-c/DebugInfo.h>

static LLVMValueRef build_phi(LLVMBasicBlockRef block, LLVMValueRef before, LLVMTypeRef type) {
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
    LLVMPositionBuilderBeforeDbgRecords(builder, block, before);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    return LLVMBuildPhi(builder, type, "");
}

LLVMValueRef phi_new(LLVMBasicBlockRef block, LLVMTypeRef type) {
    return build_phi(block, LLVMGetFirstInstruction(block), type);
}

LLVMValueRef phi_new_like(LLVMValueRef phi) {
    LLVMValueRef like = build_phi(LLVMGetInstructionParent(phi), phi, LLVMTypeOf(phi));
    LLVMInstructionSetDebugLoc(like, LLVMInstructionGetDebugLoc(phi));
    if (LLVMCanValueUseFastMathFlags(phi))
        LLVMSetFastMathFlags(like, LLVMGetFastMathFlags(phi));
    return like;
}

LLVMValueRef phi_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != predecessor)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

void phi_add(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef predecessor) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(predecessor);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        if (LLVMGetSuccessor(exit, i) == LLVMGetInstructionParent(phi))
            LLVMAddIncoming(phi, &value, &predecessor, 1);
}

LLVMValueRef phi_only_value(LLVMValueRef phi) {
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (value != phi && only && value != only)
            return NULL;
        only = value == phi ? only : value;
    }
    return only ? only : LLVMGetPoison(LLVMTypeOf(phi));
}

LLVMValueRef phi_without(LLVMValueRef phi, LLVMBasicBlockRef predecessor) {
    LLVMValueRef shorter = phi_new_like(phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (from != predecessor)
            LLVMAddIncoming(shorter, &value, &from, 1);
    }
    if (LLVMCountIncoming(shorter) == 0) {
        LLVMInstructionEraseFromParent(shorter);
        shorter = LLVMGetPoison(LLVMTypeOf(phi));
    }
    LLVMReplaceAllUsesWith(phi, shorter);
    LLVMInstructionEraseFromParent(phi);
    return shorter;
}

void block_forget_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor) {
    FOR_EACH_PHI (phi, block)
        phi_without(phi, predecessor);
}

GArray *value_readings(LLVMValueRef value) {
    GArray *readings = g_array_new(false, false, sizeof(Reading));
    FOR_EACH_USE (use, value) {
        Reading reading = {LLVMGetUser(use)};
        while (LLVMGetOperandUse(reading.user, reading.operand) != use)
            reading.operand++;
        reading.block = LLVMIsAPHINode(reading.user)
                            ? LLVMGetIncomingBlock(reading.user, reading.operand)
                            : LLVMGetInstructionParent(reading.user);
        g_array_append_val(readings, reading);
    }
    return readings;
}
