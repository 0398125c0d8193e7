/* LLVM's linker renames a unit's own private function if a routine needs its name. */
#include "ir/routines.h"

#include "support/words.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>

static const char *const KEPT[] = {"uwtable",
                                   "ssp",
                                   "sspstrong",
                                   "sspreq",
                                   "noredzone",
                                   "nocf_check",
                                   "shadowcallstack",
                                   "speculative_load_hardening",
                                   "fn_ret_thunk_extern",
                                   NULL};

void function_take_after(LLVMValueRef function, LLVMValueRef model) {
    g_autoptr(GPtrArray) attributes = attributes_list(model, KEPT);
    for (unsigned i = 0; i < attributes->len; i++)
        LLVMAddAttributeAtIndex(function, FUNCTION_INDEX, attributes->pdata[i]);
    attribute_set(function, "nounwind", "");
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (global_has_section(model))
        LLVMSetSection(function, LLVMGetSection(model));
}

static void add_routines(LLVMValueRef caller, const char *source) {
    LLVMModuleRef module = LLVMGetGlobalParent(caller), routines = NULL;
    LLVMContextRef context = LLVMGetModuleContext(module);
    g_auto(LLVMMemoryBufferRef) text =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(source, strlen(source), "");
    g_auto(Message) message = NULL;
    /* The parser needs names. */
    LLVMContextSetDiscardValueNames(context, false);
    if (LLVMParseIRInContext2(context, text, &routines, &message))
        g_error("%s", message);
    LLVMContextSetDiscardValueNames(context, true);
    LLVMSetTarget(routines, LLVMGetTarget(module));
    LLVMSetDataLayout(routines, LLVMGetDataLayoutStr(module));
    g_autoptr(Words) names = words_new();
    FOR_EACH_FUNCTION (function, routines)
        if (!LLVMIsDeclaration(function))
            words_add(names, value_name(function));
    LLVMLinkModules2(module, routines);
    for (const char *const *name = words_of(names); *name; name++) {
        function_take_after(LLVMGetNamedFunction(module, *name), caller);
        attribute_set(LLVMGetNamedFunction(module, *name), "noinline", "");
    }
}

LLVMValueRef routine_call(LLVMBuilderRef builder, const char *source, const char *name,
                          LLVMValueRef *arguments) {
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    if (!LLVMGetNamedFunction(LLVMGetGlobalParent(caller), name))
        add_routines(caller, source);
    LLVMValueRef routine = LLVMGetNamedFunction(LLVMGetGlobalParent(caller), name);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(routine), routine, arguments,
                          LLVMCountParams(routine), "");
}
