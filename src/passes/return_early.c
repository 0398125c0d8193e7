/* Where an epilogue is as short as a jump, returning on the spot saves the copy into the register
 * that a shared return would need. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { PART };

static LLVMValueRef value_from(LLVMValueRef value, LLVMBasicBlockRef exit, LLVMBasicBlockRef from) {
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == exit)
        for (unsigned i = 0; i < LLVMCountIncoming(value); i++)
            if (LLVMGetIncomingBlock(value, i) == from)
                return LLVMGetIncomingValue(value, i);
    return value;
}

static bool has_other_predecessor(LLVMBasicBlockRef block) {
    unsigned edges = 0;
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
        edges += LLVMIsAInstruction(LLVMGetUser(use)) != NULL;
    return edges > 1;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)target;
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(blocks->pdata[i]);
        if (!LLVMIsABranchInst(jump) || LLVMIsConditional(jump))
            continue;
        LLVMBasicBlockRef exit = LLVMGetSuccessor(jump, 0);
        LLVMValueRef shared = LLVMIsAReturnInst(block_body(exit));
        if (!shared || !has_other_predecessor(exit) || !places_take(&places))
            continue;
        LLVMValueRef own = LLVMInstructionClone(shared);
        if (operand_count(own))
            LLVMSetOperand(own, 0, value_from(LLVMGetOperand(own, 0), exit, blocks->pdata[i]));
        instruction_move_before(own, jump);
        LLVMInstructionEraseFromParent(jump);
        block_forget_predecessor(exit, blocks->pdata[i]);
    }
}

const Step step_return_early = {"return-early",
                                "Returns on the spot rather than through one exit",
                                {0, 0, 20},
                                .run_function = run,
                                .parameters = {PART_PARAMETER}};
