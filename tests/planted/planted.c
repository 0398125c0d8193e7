/* Preloaded, it plants a fault in LLVM. With PLANTED="crash STEP FUNCTION", or "hang", that step
 * fails on that function once its variables have left the stack. */
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The drivers and the shell load this too, and they have no LLVM. */
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static void strike(LLVMModuleRef module, LLVMValueRef only, const char *passes) {
    const char *setting = getenv("PLANTED");
    char manner[16], step[64], name[64];
    if (!setting || sscanf(setting, "%15s %63s %63s", manner, step, name) != 3 ||
        strstr(passes, step) == NULL)
        return;
    LLVMValueRef function = NEXT(LLVMGetNamedFunction)(module, name);
    LLVMBasicBlockRef entry = function ? NEXT(LLVMGetFirstBasicBlock)(function) : NULL;
    if (!entry || (only && only != function) ||
        NEXT(LLVMIsAAllocaInst)(NEXT(LLVMGetFirstInstruction)(entry)))
        return;
    while (strcmp(manner, "hang") == 0)
        pause();
    abort();
}

LLVMErrorRef LLVMRunPasses(LLVMModuleRef M, const char *Passes, LLVMTargetMachineRef TM,
                           LLVMPassBuilderOptionsRef Options) {
    strike(M, NULL, Passes);
    return NEXT(LLVMRunPasses)(M, Passes, TM, Options);
}

LLVMErrorRef LLVMRunPassesOnFunction(LLVMValueRef F, const char *Passes, LLVMTargetMachineRef TM,
                                     LLVMPassBuilderOptionsRef Options) {
    strike(NEXT(LLVMGetGlobalParent)(F), F, Passes);
    return NEXT(LLVMRunPassesOnFunction)(F, Passes, TM, Options);
}
