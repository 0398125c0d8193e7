/* A constant table of `int` often holds values that fit a byte. Where the unit only ever loads
 * single elements of such a table, this stores it in the narrowest type and extends each load. */
#include "ir/edit.h"
#include "passes/step.h"

#include <llvm-c/Comdat.h>

enum { BYTE_BITS = 8, FEWEST_ELEMENTS = 4 };

typedef struct {
    LLVMTypeRef type; /* NULL if no narrower one holds the values. */
    bool is_signed;
} Narrow;

static Narrow find_narrow(LLVMValueRef contents, unsigned count, unsigned width) {
    int64_t least = 0;
    int64_t most = 0;
    for (unsigned i = 0; i < count; i++) {
        int64_t value = LLVMConstIntGetSExtValue(LLVMGetAggregateElement(contents, i));
        least = MIN(least, value);
        most = MAX(most, value);
    }
    for (unsigned bits = BYTE_BITS; bits < width; bits *= 2) {
        int64_t half = (int64_t)1 << (bits - 1);
        if (least >= 0 ? most < 2 * half : least >= -half && most < half)
            return (Narrow){LLVMIntTypeInContext(value_context(contents), bits), least < 0};
    }
    return (Narrow){0};
}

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

static LLVMValueRef add_narrow_table(LLVMValueRef table, Narrow narrow, unsigned count) {
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] =
            LLVMConstTrunc(LLVMGetAggregateElement(LLVMGetInitializer(table), i), narrow.type);
    LLVMValueRef contents = LLVMConstArray2(narrow.type, elements, count);
    g_autofree char *name = g_strconcat(value_name(table), ".narrow", NULL);
    LLVMValueRef added = LLVMAddGlobal(LLVMGetGlobalParent(table), LLVMTypeOf(contents), name);
    LLVMSetInitializer(added, contents);
    LLVMSetGlobalConstant(added, true);
    LLVMSetLinkage(added, LLVMGetLinkage(table));
    LLVMSetUnnamedAddress(added, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(added, LLVMGetIntTypeWidth(narrow.type) / BYTE_BITS);
    return added;
}

static void replace_table(LLVMValueRef table, LLVMTypeRef array, Narrow narrow) {
    LLVMValueRef added = add_narrow_table(table, narrow, (unsigned)LLVMGetArrayLength2(array));
    FOR_EACH_USE (use, table) {
        LLVMValueRef address = LLVMGetUser(use);
        LLVMValueRef index = index_of(address, array);
        FOR_EACH_USE (further, address) {
            LLVMValueRef load = LLVMGetUser(further);
            g_auto(LLVMBuilderRef) builder = builder_before(load);
            LLVMValueRef element =
                LLVMBuildLoad2(builder, narrow.type,
                               LLVMBuildGEP2(builder, narrow.type, added, &index, 1, ""), "");
            LLVMReplaceAllUsesWith(
                load, LLVMBuildIntCast2(builder, element, LLVMTypeOf(load), narrow.is_signed, ""));
            LLVMInstructionEraseFromParent(load);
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

static void run(LLVMModuleRef module, const uint8_t *values, const Target *target) {
    (void)values, (void)target;
    FOR_EACH_GLOBAL (table, module) {
        LLVMTypeRef array = LLVMGlobalGetValueType(table);
        if (!is_private_table(table) || LLVMGetArrayLength2(array) < FEWEST_ELEMENTS ||
            LLVMGetTypeKind(LLVMGetElementType(array)) != LLVMIntegerTypeKind ||
            !is_only_indexed(table, array))
            continue;
        Narrow narrow = find_narrow(LLVMGetInitializer(table), (unsigned)LLVMGetArrayLength2(array),
                                    LLVMGetIntTypeWidth(LLVMGetElementType(array)));
        if (narrow.type)
            replace_table(table, array, narrow);
    }
}

const Step step_narrow_tables = {"narrow-tables",
                                 "Stores constant tables in the narrowest type",
                                 {2, 0, 0, 2},
                                 .run_module = run,
                                 .scope = SCOPE_MODULE};
