/* The C API has no isSameOperationAs, so this compares all that an instruction holds besides its
 * operands, kind by kind. */
#include "ir/likeness.h"

#include <llvm-c/DebugInfo.h>

/* Attributes of a call that only promise something, and so may be dropped. */
static const char *const PROMISES[] = {
    "noundef", "nonnull", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass"};

static bool is_promise(LLVMAttributeRef attribute) {
    for (size_t i = 0; i < G_N_ELEMENTS(PROMISES) && !LLVMIsStringAttribute(attribute); i++)
        if (LLVMGetEnumAttributeKind(attribute) == attribute_kind(PROMISES[i]))
            return true;
    return false;
}

/* Equal attributes are one object, and come in a fixed order. */
static GPtrArray *binding_attributes(LLVMValueRef call, unsigned index) {
    GPtrArray *attributes = g_ptr_array_new();
    g_ptr_array_set_size(attributes, (int)LLVMGetCallSiteAttributeCount(call, index));
    LLVMGetCallSiteAttributes(call, index, (LLVMAttributeRef *)attributes->pdata);
    for (unsigned i = attributes->len; i-- > 0;)
        if (is_promise(attributes->pdata[i]))
            g_ptr_array_remove_index(attributes, i);
    return attributes;
}

static bool attributes_agree(LLVMValueRef a, LLVMValueRef b) {
    for (unsigned index = FUNCTION_INDEX; index != LLVMGetNumArgOperands(a) + 1; index++) {
        g_autoptr(GPtrArray) first = binding_attributes(a, index);
        g_autoptr(GPtrArray) second = binding_attributes(b, index);
        if (first->len != second->len)
            return false;
        for (unsigned i = 0; i < first->len; i++)
            if (first->pdata[i] != second->pdata[i])
                return false;
    }
    return true;
}

static bool is_mergeable_call(LLVMValueRef call) {
    static const char *const forbidding[] = {"nomerge", "convergent", "returns_twice"};
    LLVMValueRef callee = direct_callee(call);
    for (size_t i = 0; i < G_N_ELEMENTS(forbidding); i++)
        if (LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind(forbidding[i])) ||
            (callee && attribute_has(callee, forbidding[i])))
            return false;
    return !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) && LLVMGetNumOperandBundles(call) == 0 &&
           LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail;
}

static bool calls_are_alike(LLVMValueRef a, LLVMValueRef b) {
    return direct_callee(a) == direct_callee(b) && is_mergeable_call(a) && is_mergeable_call(b) &&
           LLVMGetCalledFunctionType(a) == LLVMGetCalledFunctionType(b) &&
           LLVMGetInstructionCallConv(a) == LLVMGetInstructionCallConv(b) &&
           LLVMGetTailCallKind(a) == LLVMGetTailCallKind(b) && attributes_agree(a, b);
}

static bool accesses_are_alike(LLVMValueRef a, LLVMValueRef b) {
    return !LLVMGetVolatile(a) && !LLVMGetVolatile(b) &&
           LLVMGetOrdering(a) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetOrdering(b) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetAlignment(a) == LLVMGetAlignment(b);
}

static bool details_agree(LLVMValueRef a, LLVMValueRef b) {
    switch (LLVMGetInstructionOpcode(a)) {
    case LLVMCall:
        return calls_are_alike(a, b);
    case LLVMLoad:
    case LLVMStore:
        return accesses_are_alike(a, b);
    case LLVMGetElementPtr:
        return LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b) &&
               LLVMGEPGetNoWrapFlags(a) == LLVMGEPGetNoWrapFlags(b);
    case LLVMICmp:
        return LLVMGetICmpPredicate(a) == LLVMGetICmpPredicate(b) &&
               LLVMGetICmpSameSign(a) == LLVMGetICmpSameSign(b);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return LLVMGetNUW(a) == LLVMGetNUW(b) && LLVMGetNSW(a) == LLVMGetNSW(b);
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(a) == LLVMGetExact(b);
    case LLVMOr:
        return LLVMGetIsDisjoint(a) == LLVMGetIsDisjoint(b);
    case LLVMZExt:
        return LLVMGetNNeg(a) == LLVMGetNNeg(b);
    case LLVMAnd:
    case LLVMXor:
    case LLVMSExt:
    case LLVMSelect:
    case LLVMPtrToInt:
        return true;
    default:
        return false;
    }
}

bool instructions_are_alike(LLVMValueRef a, LLVMValueRef b) {
    if (LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) ||
        LLVMTypeOf(a) != LLVMTypeOf(b) || operand_count(a) != operand_count(b))
        return false;
    for (unsigned i = 0; i < operand_count(a); i++)
        if (LLVMTypeOf(LLVMGetOperand(a, i)) != LLVMTypeOf(LLVMGetOperand(b, i)))
            return false;
    return details_agree(a, b) &&
           (!LLVMCanValueUseFastMathFlags(a) || LLVMGetFastMathFlags(a) == LLVMGetFastMathFlags(b));
}

bool operand_may_vary(LLVMValueRef instruction, unsigned operand) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, operand)));
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && kind != LLVMDoubleTypeKind &&
        kind != LLVMFloatTypeKind)
        return false;
    /* Later indices may select a field; most operands of intrinsics must stay as they are. */
    if (LLVMIsAGetElementPtrInst(instruction))
        return operand <= 1;
    return !LLVMIsAIntrinsicInst(instruction) ||
           (LLVMIsAMemIntrinsic(instruction) && kind == LLVMPointerTypeKind);
}

static void weaken_attributes(LLVMValueRef merged, LLVMValueRef other) {
    for (unsigned index = 0; index <= LLVMGetNumArgOperands(merged); index++) {
        for (size_t i = 0; i < G_N_ELEMENTS(PROMISES); i++) {
            unsigned kind = attribute_kind(PROMISES[i]);
            if (LLVMGetCallSiteEnumAttribute(merged, index, kind) !=
                LLVMGetCallSiteEnumAttribute(other, index, kind))
                LLVMRemoveCallSiteEnumAttribute(merged, index, kind);
        }
    }
}

void instruction_weaken(LLVMValueRef merged, LLVMValueRef other) {
    if (LLVMIsACallInst(merged))
        weaken_attributes(merged, other);
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(merged, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        if (LLVMGetMetadata(merged, kind) != LLVMGetMetadata(other, kind))
            LLVMSetMetadata(merged, kind, NULL);
    }
    LLVMDisposeValueMetadataEntries(entries);

    /* Code that stands for two source lines belongs to neither: line 0. */
    LLVMMetadataRef scope =
        LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(other)));
    if (scope && LLVMInstructionGetDebugLoc(merged) != LLVMInstructionGetDebugLoc(other))
        LLVMInstructionSetDebugLoc(
            merged, LLVMDIBuilderCreateDebugLocation(value_context(merged), 0, 0, scope, NULL));
}
