/* A constant table of `int` often holds values that fit a byte. Where the unit only ever loads
 * single elements of such a table, this stores it in the narrowest type and extends each load. */
#include "ir/edit.h"
#include "ir/table.h"
#include "passes/step.h"

#include <llvm-c/Comdat.h>

enum { FEWEST_ELEMENTS = 4 };

/* The index in `&table[index]`, or NULL if the use is anything else. */
static LLVMValueRef index_of(LLVMValueRef address, LLVMTypeRef array) {
    if (!LLVMIsAGetElementPtrInst(address))
        return NULL;
    LLVMTypeRef stride = LLVMGetGEPSourceElementType(address);
    if (stride == LLVMGetElementType(array) && operand_count(address) == 2)
        return LLVMGetOperand(address, 1);
    return stride == array && operand_count(address) == 3 && LLVMIsNull(LLVMGetOperand(address, 1))
               ? LLVMGetOperand(address, 2)
               : NULL;
}

static bool is_only_indexed(LLVMValueRef table, LLVMTypeRef array) {
    FOR_EACH_USE (use, table) {
        if (!index_of(LLVMGetUser(use), array))
            return false;
        FOR_EACH_USE (further, LLVMGetUser(use))
            if (!instruction_is_plain_load(LLVMGetUser(further)) ||
                LLVMTypeOf(LLVMGetUser(further)) != LLVMGetElementType(array))
                return false;
    }
    return true;
}

/* `#pragma clang section` gives a variable attributes, which the C API shows only in print. */
static bool has_attributes(LLVMValueRef table) {
    g_auto(Message) text = LLVMPrintValueToString(table);
    return g_regex_match_simple(" #[0-9]+$", text, 0, 0);
}

static void narrow(LLVMValueRef global, LLVMTypeRef array) {
    unsigned count = (unsigned)LLVMGetArrayLength2(array);
    g_autofree LLVMValueRef *entries = g_new0(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        entries[i] = LLVMGetAggregateElement(LLVMGetInitializer(global), i);
    if (table_plan(entries, count).stored == LLVMGetElementType(array) || has_attributes(global))
        return;
    g_autofree char *name = g_strconcat(value_name(global), ".narrow", NULL);
    Table table = table_add(LLVMGetGlobalParent(global), name, entries, count);
    FOR_EACH_USE (use, global) {
        LLVMValueRef address = LLVMGetUser(use);
        FOR_EACH_USE (further, address) {
            LLVMValueRef load = LLVMGetUser(further);
            g_auto(LLVMBuilderRef) builder = builder_before(load);
            instruction_replace(load, table_build_load(&table, builder, index_of(address, array)));
        }
        LLVMInstructionEraseFromParent(address);
    }
}

static bool is_private_table(LLVMValueRef global) {
    return global_is_local(global) && LLVMIsGlobalConstant(global) && !global_has_section(global) &&
           !LLVMIsExternallyInitialized(global) && !LLVMIsThreadLocal(global) &&
           !LLVMGetComdat(global) && LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == 0 &&
           LLVMIsAConstantDataArray(LLVMGetInitializer(global)) && LLVMGetFirstUse(global);
}

static void run(LLVMModuleRef module, const uint8_t *, const Target *) {
    FOR_EACH_GLOBAL (table, module) {
        LLVMTypeRef array = LLVMGlobalGetValueType(table);
        if (is_private_table(table) && LLVMGetArrayLength2(array) >= FEWEST_ELEMENTS &&
            is_only_indexed(table, array))
            narrow(table, array);
    }
}

const Step step_narrow_tables = {"narrow-tables",
                                 "Stores constant tables in the narrowest type",
                                 {2, 0, 0, 2},
                                 .run_module = run,
                                 .scope = SCOPE_MODULE};
