/* Each object has an ORC instance of its own, so that names never clash. */
#include "probe/jit.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

bool jit_check(LLVMErrorRef result, GError **error) {
    if (!result)
        return true;
    char *message = LLVMGetErrorMessage(result);
    fail(error, ERROR_FAILED, "%s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

Jit *jit_new(GBytes *object, const char *name, void *address, GError **error) {
    LLVMOrcLLJITRef jit;
    if (!jit_check(LLVMOrcCreateLLJIT(&jit, NULL), error))
        return NULL;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
    LLVMOrcCSymbolMapPair symbol = {LLVMOrcLLJITMangleAndIntern(jit, name),
                                    {(uintptr_t)address, {LLVMJITSymbolGenericFlagsExported}}};
    if (jit_check(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(&symbol, 1)), error) &&
        jit_check(LLVMOrcLLJITAddObjectFile(
                      jit, library,
                      LLVMCreateMemoryBufferWithMemoryRangeCopy(g_bytes_get_data(object, NULL),
                                                                g_bytes_get_size(object), "")),
                  error))
        return (Jit *)jit;
    jit_free((Jit *)jit);
    return NULL;
}

void jit_free(Jit *jit) {
    jit_check(LLVMOrcDisposeLLJIT((LLVMOrcLLJITRef)jit), NULL);
}

uintptr_t jit_find(Jit *jit, const char *name, GError **error) {
    LLVMOrcExecutorAddress address = 0;
    return jit_check(LLVMOrcLLJITLookup((LLVMOrcLLJITRef)jit, &address, name), error) ? address : 0;
}
