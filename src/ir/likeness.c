/* The C API has no isSameOperationAs, so this compares all that an instruction holds besides its
 * operands, kind by kind. */
#include "ir/likeness.h"

#include "support/words.h"

#include <llvm-c/DebugInfo.h>

/* Attributes of a call that only promise something, and so may be dropped. */
static const char *const PROMISES[] = {
    "noundef", "nonnull", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass"};

static const char ARITHMETIC[] = "llvm.fmuladd.* llvm.smax.* llvm.smin.* llvm.umax.* llvm.umin.* "
                                 "llvm.fshl.* llvm.fshr.* llvm.fabs.* llvm.bswap.*";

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
    return !call_has_attribute(call, "nomerge") && !call_has_attribute(call, "convergent") &&
           !call_has_attribute(call, "returns_twice") &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) && LLVMGetNumOperandBundles(call) == 0 &&
           LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail;
}

/* A call to an alias or an ifunc is direct too, and must stay so under branch protection. */
static LLVMValueRef fixed_callee(LLVMValueRef call) {
    return LLVMIsAConstant(LLVMGetCalledValue(call));
}

static bool calls_are_alike(LLVMValueRef a, LLVMValueRef b) {
    return fixed_callee(a) == fixed_callee(b) && is_mergeable_call(a) && is_mergeable_call(b) &&
           LLVMGetCalledFunctionType(a) == LLVMGetCalledFunctionType(b) &&
           LLVMGetInstructionCallConv(a) == LLVMGetInstructionCallConv(b) &&
           LLVMGetTailCallKind(a) == LLVMGetTailCallKind(b) && attributes_agree(a, b);
}

/* A volatile access must not be split up for want of alignment. */
static bool accesses_are_alike(LLVMValueRef a, LLVMValueRef b) {
    return LLVMGetVolatile(a) == LLVMGetVolatile(b) &&
           (!LLVMGetVolatile(a) || LLVMGetAlignment(a) == LLVMGetAlignment(b)) &&
           LLVMGetOrdering(a) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetOrdering(b) == LLVMAtomicOrderingNotAtomic;
}

static bool details_agree(LLVMValueRef a, LLVMValueRef b) {
    switch (LLVMGetInstructionOpcode(a)) {
    case LLVMCall:
        return calls_are_alike(a, b);
    case LLVMLoad:
    case LLVMStore:
        return accesses_are_alike(a, b);
    case LLVMGetElementPtr:
        return LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b);
    case LLVMICmp:
        return LLVMGetICmpPredicate(a) == LLVMGetICmpPredicate(b);
    case LLVMAddrSpaceCast:
        return false;
    default:
        return LLVMIsABinaryOperator(a) || LLVMIsACastInst(a) || LLVMIsASelectInst(a);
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

bool call_is_arithmetic(LLVMValueRef call) {
    return word_matches(value_name(LLVMGetCalledValue(call)), ARITHMETIC);
}

/* An index that selects a field must be a constant. */
static bool selects_field(LLVMValueRef gep, unsigned operand) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 2; i <= operand; i++) {
        if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
            return true;
        type = LLVMGetElementType(type);
    }
    return false;
}

bool operand_may_vary(LLVMValueRef instruction, unsigned operand) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, operand)));
    if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind && kind != LLVMDoubleTypeKind &&
        kind != LLVMFloatTypeKind)
        return false;
    if (LLVMIsAGetElementPtrInst(instruction))
        return !selects_field(instruction, operand);
    if (LLVMIsACallInst(instruction) && operand == LLVMGetNumArgOperands(instruction))
        return !fixed_callee(instruction);
    /* Most operands of intrinsics must stay as they are. */
    return !LLVMIsAIntrinsicInst(instruction) || call_is_arithmetic(instruction) ||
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

static void weaken_flags(LLVMValueRef merged, LLVMValueRef other) {
    switch (LLVMGetInstructionOpcode(merged)) {
    case LLVMCall:
        weaken_attributes(merged, other);
        break;
    case LLVMLoad:
    case LLVMStore:
        LLVMSetAlignment(merged, MIN(LLVMGetAlignment(merged), LLVMGetAlignment(other)));
        break;
    case LLVMGetElementPtr:
        LLVMGEPSetNoWrapFlags(merged, LLVMGEPGetNoWrapFlags(merged) & LLVMGEPGetNoWrapFlags(other));
        break;
    case LLVMICmp:
        LLVMSetICmpSameSign(merged, LLVMGetICmpSameSign(merged) && LLVMGetICmpSameSign(other));
        break;
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNUW(merged, LLVMGetNUW(merged) && LLVMGetNUW(other));
        LLVMSetNSW(merged, LLVMGetNSW(merged) && LLVMGetNSW(other));
        break;
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMSDiv:
        LLVMSetExact(merged, LLVMGetExact(merged) && LLVMGetExact(other));
        break;
    case LLVMOr:
        LLVMSetIsDisjoint(merged, LLVMGetIsDisjoint(merged) && LLVMGetIsDisjoint(other));
        break;
    case LLVMZExt:
    case LLVMUIToFP:
        LLVMSetNNeg(merged, LLVMGetNNeg(merged) && LLVMGetNNeg(other));
        break;
    default:
        break;
    }
}

int instruction_cost(LLVMValueRef instruction) {
    enum { CALL_COST = 2 };
    if (LLVMIsABranchInst(instruction))
        return LLVMIsConditional(instruction);
    if (!LLVMIsACallInst(instruction))
        return !LLVMIsAGetElementPtrInst(instruction) && !LLVMIsACastInst(instruction);
    if (!LLVMIsAIntrinsicInst(instruction) || LLVMIsAMemIntrinsic(instruction))
        return CALL_COST + (int)LLVMGetNumArgOperands(instruction);
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
}

static GArray *metadata_kinds(LLVMValueRef instruction) {
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    GArray *kinds = g_array_new(false, false, sizeof(unsigned));
    for (unsigned i = 0; i < count; i++)
        g_array_append_vals(kinds, &(unsigned){LLVMValueMetadataEntriesGetKind(entries, i)}, 1);
    LLVMDisposeValueMetadataEntries(entries);
    return kinds;
}

void instruction_keep_only(LLVMValueRef instruction, const char *metadata) {
    g_autoptr(GArray) kinds = metadata_kinds(instruction);
    for (unsigned i = 0; i < kinds->len; i++)
        if (g_array_index(kinds, unsigned, i) != metadata_kind(instruction, metadata))
            LLVMSetMetadata(instruction, g_array_index(kinds, unsigned, i), NULL);
}

void instruction_share_promises(LLVMValueRef merged, LLVMValueRef other) {
    weaken_flags(merged, other);
    g_autoptr(GArray) kinds = metadata_kinds(merged);
    for (unsigned i = 0; i < kinds->len; i++) {
        unsigned kind = g_array_index(kinds, unsigned, i);
        if (LLVMGetMetadata(merged, kind) != LLVMGetMetadata(other, kind))
            LLVMSetMetadata(merged, kind, NULL);
    }
}

void instruction_weaken(LLVMValueRef merged, LLVMValueRef other) {
    instruction_share_promises(merged, other);
    /* Code that stands for two source lines belongs to neither: line 0. */
    LLVMMetadataRef scope =
        LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(other)));
    if (scope && LLVMInstructionGetDebugLoc(merged) != LLVMInstructionGetDebugLoc(other))
        LLVMInstructionSetDebugLoc(
            merged, LLVMDIBuilderCreateDebugLocation(value_context(merged), 0, 0, scope, NULL));
}
