/* Undoes the sharing of cheap expressions: a value that one instruction can make again need not
 * hold a register from block to block. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { PART };

static bool is_cheap(LLVMValueRef instruction) {
    unsigned variables = 0;
    for (unsigned i = 0; i < operand_count(instruction); i++)
        variables += !LLVMIsAConstant(LLVMGetOperand(instruction, i));
    return instruction_is_pure(instruction) &&
           variables <= (LLVMIsAGetElementPtrInst(instruction) ? 2 : 1);
}

static bool is_used_elsewhere(LLVMValueRef value, LLVMValueRef user) {
    return !LLVMIsAPHINode(user) &&
           LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value);
}

static bool leaves_its_block(LLVMValueRef value) {
    FOR_EACH_USE (use, value)
        if (is_used_elsewhere(value, LLVMGetUser(use)))
            return true;
    return false;
}

/* The back end merges the copies within one block. */
static void copy_to_users(LLVMValueRef value) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    FOR_EACH_USE (use, value)
        if (is_used_elsewhere(value, LLVMGetUser(use)))
            g_ptr_array_add(users, LLVMGetUser(use));
    for (unsigned i = 0; i < users->len; i++) {
        LLVMValueRef user = users->pdata[i];
        for (unsigned operand = 0; operand < operand_count(user); operand++) {
            if (LLVMGetOperand(user, operand) != value)
                continue;
            LLVMValueRef copy = LLVMInstructionClone(value);
            instruction_move_before(copy, user);
            LLVMSetOperand(user, operand, copy);
        }
    }
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (unsigned i = 0; i < blocks->len; i++)
        FOR_EACH_INSTRUCTION (instruction, blocks->pdata[i])
            if (is_cheap(instruction) && leaves_its_block(instruction) && places_take(&places))
                g_ptr_array_add(chosen, instruction);
    for (unsigned i = 0; i < chosen->len; i++)
        copy_to_users(chosen->pdata[i]);
}

const Step step_recompute = {"recompute",
                             "Computes cheap values again where they are used",
                             {0, 0, 16},
                             .run_function = run,
                             .parameters = {PART_PARAMETER}};
