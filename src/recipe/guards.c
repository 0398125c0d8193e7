/* Each guard looks at the IR, where the front end has recorded what the user asked for. */
#include "recipe/guards.h"

#include "ir/fingerprint.h"
#include "passes/step.h"

/* Operands of llvm.objectsize. */
enum { WANTS_MINIMUM = 1 };

/* Gives every query for an object's size the answer "unknown". False if there was none. */
static bool forget_sizes(LLVMModuleRef module) {
    bool found = false;
    FOR_EACH_FUNCTION (function, module) {
        if (!g_str_has_prefix(value_name(function), "llvm.objectsize."))
            continue;
        FOR_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            bool minimum = !LLVMIsNull(LLVMGetOperand(call, WANTS_MINIMUM));
            LLVMReplaceAllUsesWith(call,
                                   (minimum ? LLVMConstNull : LLVMConstAllOnes)(LLVMTypeOf(call)));
            LLVMInstructionEraseFromParent(call);
            found = true;
        }
    }
    return found;
}

/* Consumes the module. 0 if the pipeline fails. */
static Hash hash_after_stock(Machine *machine, LLVMModuleRef module) {
    g_auto(LLVMModuleRef) owned = module;
    Gene stock = gene_of("stock");
    if (!step_run(machine, owned, &stock, NULL))
        return 0;
    Hash hash = 0;
    FOR_EACH_FUNCTION (function, owned)
        hash += LLVMIsDeclaration(function) ? 0 : fingerprint_function(function);
    return hash;
}

bool guard_finds_bounds(Machine *machine, LLVMModuleRef module) {
    g_auto(LLVMModuleRef) forgetful = LLVMCloneModule(module);
    return forget_sizes(forgetful) && hash_after_stock(machine, g_steal_pointer(&forgetful)) !=
                                          hash_after_stock(machine, LLVMCloneModule(module));
}

void recipe_keep_bounds(Recipe *recipe) {
    Sequence *steps = &recipe->parts[PART_MODULE];
    Gene stock = gene_of("stock");
    if (steps->length == 0 || steps->genes[0].kind != stock.kind) {
        steps->length = MIN(steps->length, SEQUENCE_CAPACITY - 1);
        sequence_insert(steps, 0, stock);
    }
    steps->genes[0] = stock;
    g_tree_remove_all(recipe->inlining);
}

/* x86's outliner overlooks what the others' respect. */
static bool is_at_risk_on_x86(LLVMValueRef function) {
    return global_has_section(function) || !function_is_tunable(function) ||
           LLVMGetFunctionCallConv(function) == LLVMX86INTRCallConv ||
           attribute_has(function, "fn_ret_thunk_extern") ||
           attribute_has(function, "patchable-function-entry") ||
           attribute_has(function, "zero-call-used-regs");
}

void guard_outlining(LLVMModuleRef module, const Target *target) {
    bool has_landing_pads = module_has_flag(module, "cf-protection-branch");
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) &&
            (attribute_has(function, "interrupt") ||
             (target->family == FAMILY_X86 && (has_landing_pads || is_at_risk_on_x86(function)))))
            attribute_set(function, "nooutline", "");
}

bool guard_allocators(LLVMModuleRef module) {
    bool found = false;
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function) || !attribute_has(function, "nobuiltin"))
            continue;
        found = true;
        FOR_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            if (LLVMIsACallInst(call) || LLVMIsAInvokeInst(call))
                LLVMRemoveCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("builtin"));
        }
    }
    return found;
}
