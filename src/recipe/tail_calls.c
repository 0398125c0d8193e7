/* Every pass keeps a `musttail` call next to its return, so that serves as the hold. */
#include "recipe/tail_calls.h"

#include "ir/edit.h"

static const char HELD[] = "hone-held";
static const Pipeline EXPOSE = {
    "sroa,early-cse,simplifycfg,jump-threading,instsimplify,simplifycfg,"
    "tailcallelim"};

/* A `musttail` call must agree with its caller on these. */
static const char *const PASSING[] = {"byval",     "sret",       "inreg",      "byref",
                                      "swiftself", "swifterror", "swiftasync", "alignstack"};

static bool has_callers_type(LLVMValueRef call, LLVMValueRef caller) {
    return LLVMIsACallInst(call) && !LLVMIsAIntrinsicInst(call) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
           LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(caller);
}

/* Whether calls of one type lead from this call to `goal`, or through a pointer to anywhere. */
static bool may_lead_to(LLVMValueRef first, LLVMValueRef goal) {
    if (!has_callers_type(first, goal))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    g_ptr_array_add(calls, first);
    for (unsigned i = 0; i < calls->len; i++) {
        LLVMValueRef callee = direct_callee(calls->pdata[i]);
        if (!callee || callee == goal)
            return true;
        if (!g_hash_table_add(seen, callee))
            continue;
        FOR_EACH_BLOCK (block, callee)
            FOR_EACH_INSTRUCTION (call, block)
                if (has_callers_type(call, goal))
                    g_ptr_array_add(calls, call);
    }
    return false;
}

static GPtrArray *repeating_calls(LLVMValueRef function) {
    GPtrArray *calls = g_ptr_array_new();
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (call, block)
            if (may_lead_to(call, function))
                g_ptr_array_add(calls, call);
    return calls;
}

static bool can_be_held(LLVMValueRef call, LLVMValueRef caller) {
    LLVMValueRef exit = LLVMIsAReturnInst(LLVMGetNextInstruction(call));
    for (unsigned index = 1; index <= LLVMCountParams(caller); index++)
        for (size_t i = 0; i < G_N_ELEMENTS(PASSING); i++)
            if (LLVMGetEnumAttributeAtIndex(caller, index, attribute_kind(PASSING[i])) ||
                LLVMGetCallSiteEnumAttribute(call, index, attribute_kind(PASSING[i])))
                return false;
    return exit && (operand_count(exit) == 0 || LLVMGetOperand(exit, 0) == call) &&
           LLVMGetTailCallKind(call) == LLVMTailCallKindTail &&
           LLVMGetInstructionCallConv(call) == LLVMGetFunctionCallConv(caller) &&
           !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call));
}

static bool hold_in(Machine *machine, LLVMValueRef function, GError **error) {
    g_autoptr(GPtrArray) before = repeating_calls(function);
    if (before->len == 0)
        return true;
    if (!machine_run_function(machine, function, EXPOSE, error))
        return false;
    g_autoptr(GPtrArray) calls = repeating_calls(function);
    for (unsigned i = 0; i < calls->len; i++) {
        LLVMValueRef call = calls->pdata[i];
        LLVMValueRef jump = LLVMGetNextInstruction(call);
        if (LLVMGetTailCallKind(call) == LLVMTailCallKindTail && jump_reaches_return(jump))
            jump_replace_with_return(jump);
        if (!can_be_held(call, function))
            continue;
        LLVMSetTailCallKind(call, LLVMTailCallKindMustTail);
        LLVMAddCallSiteAttribute(
            call, FUNCTION_INDEX,
            LLVMCreateStringAttribute(value_context(call), HELD, sizeof HELD - 1, "", 0));
    }
    return true;
}

bool tail_calls_hold(Machine *machine, LLVMModuleRef module, GError **error) {
    FOR_EACH_FUNCTION (function, module)
        if (function_is_tunable(function) && !hold_in(machine, function, error))
            return false;
    return true;
}

bool tail_calls_release(LLVMModuleRef module) {
    bool found = false;
    FOR_EACH_FUNCTION (function, module) {
        FOR_EACH_BLOCK (block, function) {
            LLVMValueRef exit = LLVMIsAReturnInst(LLVMGetLastInstruction(block));
            LLVMValueRef call = exit ? LLVMIsACallInst(LLVMGetPreviousInstruction(exit)) : NULL;
            if (call &&
                LLVMGetCallSiteStringAttribute(call, FUNCTION_INDEX, HELD, sizeof HELD - 1)) {
                LLVMRemoveCallSiteStringAttribute(call, FUNCTION_INDEX, HELD, sizeof HELD - 1);
                LLVMSetTailCallKind(call, LLVMTailCallKindTail);
                found = true;
            }
        }
    }
    return found;
}
