/* A function that calls nothing needs few registers, yet its callers must take it to change nine.
 * Under the convention `preserve_most` it saves those that it uses, and they save none. That is
 * most of what GCC's -fipa-ra gains, with no trust in LLVM's own analysis. */
#include "passes/step.h"

enum { CALLS, LARGEST };

static const unsigned FEWEST_CALLS[] = {3, 2, 5, 9};
static const unsigned MOST_INSTRUCTIONS[] = {80, 12, 30, 200};

static bool is_plain_call_to(LLVMValueRef function, LLVMUseRef use) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    return call && use == LLVMGetOperandUse(call, operand_count(call) - 1) &&
           LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function) &&
           LLVMGetInstructionCallConv(call) == LLVMGetFunctionCallConv(function) &&
           LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail;
}

/* 0 if anything else uses it. */
static unsigned count_calls(LLVMValueRef function) {
    unsigned count = 0;
    FOR_EACH_USE (use, function) {
        if (!is_plain_call_to(function, use))
            return 0;
        count++;
    }
    return count;
}

static bool changes_registers(LLVMValueRef instruction) {
    return LLVMIsAInvokeInst(instruction) || LLVMIsACallBrInst(instruction) ||
           (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
            LLVMGetInstructionCallConv(instruction) != LLVMPreserveMostCallConv);
}

static bool is_small_leaf(LLVMValueRef function, unsigned most) {
    unsigned count = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (++count > most || changes_registers(instruction))
                return false;
    return true;
}

static bool may_change_convention(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return function_is_tunable(function) && global_is_local(function) &&
           (convention == LLVMCCallConv || convention == LLVMFastCallConv) &&
           !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) &&
           !attribute_has(function, "zero-call-used-regs") &&
           !attribute_has(function, "patchable-function-entry") &&
           !attribute_has(function, "split-stack");
}

static void run(LLVMModuleRef module, const uint8_t *values, const Target *target) {
    if (!g_str_has_prefix(target->triple, "x86_64"))
        return;
    FOR_EACH_FUNCTION (function, module) {
        if (!may_change_convention(function) ||
            count_calls(function) < FEWEST_CALLS[values[CALLS]] ||
            !is_small_leaf(function, MOST_INSTRUCTIONS[values[LARGEST]]))
            continue;
        LLVMSetFunctionCallConv(function, LLVMPreserveMostCallConv);
        FOR_EACH_USE (use, function)
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMPreserveMostCallConv);
    }
}

const Step step_preserve = {"preserve",
                            "Has small local functions save the registers that they use",
                            {3},
                            .run_module = run,
                            .scope = SCOPE_MODULE,
                            .families = FAMILY_X86,
                            .parameters = {{"calls", "2 5 9"}, {"largest", "12 30 200"}}};
