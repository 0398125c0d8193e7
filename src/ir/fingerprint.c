/* A function's fingerprint is a walk over its instructions that names values by position. It may
 * miss a small edit: any recipe is right for any code, so a miss costs bytes at worst. */
#include "ir/fingerprint.h"

#include "ir/module.h"

#include <llvm-c/DebugInfo.h>

enum { WORD_BITS = 64 };

static Hash hash_type(Hash hash, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return hash_number(hash_number(hash, kind),
                       kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0);
}

static Hash hash_operand(Hash hash, LLVMValueRef value, GHashTable *positions) {
    hash = hash_number(hash, LLVMGetValueKind(value));
    if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= WORD_BITS)
        return hash_number(hash, LLVMConstIntGetZExtValue(value));
    if (LLVMIsAConstantFP(value)) {
        LLVMBool inexact;
        double number = LLVMConstRealGetDouble(value, &inexact);
        return hash_bytes(hash, &number, sizeof number);
    }
    /* Private globals are numbered through the file (`.str.7`), and flang names a string after its
     * text. */
    if (LLVMIsAGlobalValue(value) && LLVMGetLinkage(value) != LLVMPrivateLinkage &&
        !g_str_has_prefix(value_name(value), "_QQcl"))
        return hash_text(hash, value_name(value));
    return hash_number(hash, GPOINTER_TO_UINT(g_hash_table_lookup(positions, value)));
}

static void number(GHashTable *positions, LLVMValueRef value) {
    g_hash_table_insert(positions, value, GUINT_TO_POINTER(g_hash_table_size(positions) + 1));
}

Hash fingerprint_function(LLVMValueRef function) {
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        number(positions, LLVMGetParam(function, i));
    FOR_EACH_BLOCK (block, function) {
        number(positions, LLVMBasicBlockAsValue(block));
        FOR_EACH_INSTRUCTION (instruction, block)
            number(positions, instruction);
    }
    Hash hash = 0;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            hash = hash_number(hash, LLVMGetInstructionOpcode(instruction));
            hash = hash_number(hash, LLVMGetICmpPredicate(instruction));
            hash = hash_type(hash, LLVMTypeOf(instruction));
            for (unsigned i = 0; i < operand_count(instruction); i++)
                hash = hash_operand(hash, LLVMGetOperand(instruction, i), positions);
        }
    }
    return hash;
}

Hash fingerprint_module(LLVMModuleRef module) {
    g_auto(LLVMModuleRef) copy = LLVMCloneModule(module);
    module_anonymise(copy);
    return module_hash(copy, NULL);
}
