/* LLVM merges the loads before a join into one, from a phi of their addresses. Each address then
 * needs an instruction of its own. This puts the loads back, where they absorb their offsets. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { PART };

/* The phi of addresses that only this load reads, or NULL. */
static LLVMValueRef merged_address(LLVMValueRef load) {
    LLVMValueRef phi =
        instruction_is_plain_load(load) ? LLVMIsAPHINode(LLVMGetOperand(load, 0)) : NULL;
    if (!phi || LLVMGetInstructionParent(phi) != LLVMGetInstructionParent(load) ||
        LLVMGetNextUse(LLVMGetFirstUse(phi)))
        return NULL;
    bool has_offset = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (!instruction_is_jump(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))))
            return NULL;
        has_offset |= value_is_gep(LLVMGetIncomingValue(phi, i));
    }
    return has_offset ? phi : NULL;
}

static void spread(LLVMValueRef load, LLVMValueRef addresses) {
    LLVMValueRef loaded = phi_new(LLVMGetInstructionParent(load), LLVMTypeOf(load));
    for (unsigned i = 0; i < LLVMCountIncoming(addresses); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(addresses, i);
        LLVMValueRef copy = LLVMInstructionClone(load);
        LLVMSetOperand(copy, 0, LLVMGetIncomingValue(addresses, i));
        instruction_move_before(copy, LLVMGetBasicBlockTerminator(from));
        phi_add(loaded, copy, from);
    }
    instruction_replace(load, loaded);
    LLVMInstructionEraseFromParent(addresses);
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        LLVMValueRef load = block_body(blocks->pdata[i]);
        LLVMValueRef addresses = merged_address(load);
        if (addresses && places_take(&places))
            spread(load, addresses);
    }
}

const Step step_spread_loads = {"spread-loads",
                                "Loads before a join rather than from an address chosen there",
                                {0, 0, 4},
                                .run_function = run,
                                .parameters = {PART_PARAMETER}};
