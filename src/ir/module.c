/* Writing, hashing, verifying and tidying modules. */
#include "ir/module.h"

#include "support/files.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>

GBytes *bytes_of_buffer(LLVMMemoryBufferRef buffer) {
    return g_bytes_new_with_free_func(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer),
                                      (GDestroyNotify)LLVMDisposeMemoryBuffer, buffer);
}

GBytes *module_write(LLVMModuleRef module) {
    return bytes_of_buffer(LLVMWriteBitcodeToMemoryBuffer(module));
}

bool module_save(LLVMModuleRef module, const char *path, GError **error) {
    g_autoptr(GBytes) bitcode = module_write(module);
    return file_write(path, bitcode, error);
}

bool module_file_flatten(const char *path, GError **error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer = NULL;
    LLVMModuleRef module = NULL;
    g_auto(Message) message = NULL;
    bool done = LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
                        LLVMParseBitcodeInContext2(context, buffer, &module)
                    ? fail(error, ERROR_FAILED, "cannot read %s", path)
                    : module_save(module, path, error);
    g_clear_pointer(&buffer, LLVMDisposeMemoryBuffer);
    LLVMContextDispose(context);
    return done;
}

Hash module_hash(LLVMModuleRef module, size_t *size) {
    g_autoptr(GBytes) bitcode = module_write(module);
    const void *bytes = g_bytes_get_data(bitcode, size);
    return hash_bytes(0, bytes, g_bytes_get_size(bitcode));
}

bool module_verify(LLVMModuleRef module, GError **error) {
    g_auto(Message) message = NULL;
    return !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
           fail(error, ERROR_FAILED, "the IR is invalid: %s", message);
}

void module_anonymise(LLVMModuleRef module) {
    LLVMStripModuleDebugInfo(module);
    LLVMSetSourceFileName(module, "", 0);
}

void module_sweep(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

void function_order_uses(LLVMValueRef function) {
    /* Setting an operand moves its use to the head of the value's list. */
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            for (unsigned i = 0, count = operand_count(instruction); i < count; i++)
                LLVMSetOperand(instruction, i, LLVMGetOperand(instruction, i));
}

void module_order_uses(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        function_order_uses(function);
}
