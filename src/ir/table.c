/* Narrowing looks at the least and the greatest entry. */
#include "ir/table.h"

#include <llvm-c/Target.h>

enum { BYTE_BITS = 8, WORD_BITS = 64 };

Table table_plan(LLVMValueRef *entries, unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(entries[0]);
    Table table = {.loaded = type, .stored = type};
    int64_t least = 0;
    int64_t most = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsAConstantInt(entries[i]) || LLVMGetIntTypeWidth(type) > WORD_BITS)
            return table;
        least = MIN(least, LLVMConstIntGetSExtValue(entries[i]));
        most = MAX(most, LLVMConstIntGetSExtValue(entries[i]));
    }
    for (unsigned bits = BYTE_BITS; bits < LLVMGetIntTypeWidth(type); bits *= 2) {
        int64_t half = (int64_t)1 << (bits - 1);
        if (least >= 0 ? most < 2 * half : least >= -half && most < half)
            return (Table){NULL, type, LLVMIntTypeInContext(LLVMGetTypeContext(type), bits),
                           least < 0};
    }
    return table;
}

Table table_add(LLVMModuleRef module, const char *name, LLVMValueRef *entries, unsigned count) {
    Table table = table_plan(entries, count);
    g_autofree LLVMValueRef *stored = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        stored[i] =
            table.stored == table.loaded ? entries[i] : LLVMConstTrunc(entries[i], table.stored);
    LLVMValueRef contents = LLVMConstArray2(table.stored, stored, count);
    table.global = LLVMAddGlobal(module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(table.global, contents);
    LLVMSetGlobalConstant(table.global, true);
    LLVMSetLinkage(table.global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(table.global, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(table.global,
                     LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), table.stored));
    return table;
}

LLVMValueRef table_build_load(const Table *table, LLVMBuilderRef builder, LLVMValueRef index) {
    LLVMValueRef entry =
        LLVMBuildLoad2(builder, table->stored,
                       LLVMBuildGEP2(builder, table->stored, table->global, &index, 1, ""), "");
    return table->stored == table->loaded
               ? entry
               : LLVMBuildIntCast2(builder, entry, table->loaded, table->is_signed, "");
}
