/* Where a test has just found a value equal to a constant, that value can stand for the constant.
 * `if (!p) return NULL` then needs no instruction for its result. GCC calls this uncprop. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { PART };

/* On the edge from the branch to `to`, `value` equals `constant`. */
typedef struct {
    LLVMValueRef branch;
    LLVMBasicBlockRef to;
    LLVMValueRef value;
    LLVMValueRef constant;
} Equality;

static bool is_number(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) ? LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind
                                     : LLVMIsAConstantPointerNull(value) &&
                                           LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == 0;
}

static bool read_equality(LLVMValueRef branch, Equality *equality) {
    LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                            ? LLVMIsAICmpInst(LLVMGetCondition(branch))
                            : NULL;
    LLVMIntPredicate predicate = test ? LLVMGetICmpPredicate(test) : LLVMIntSLT;
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) ||
        LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
        return false;
    *equality = (Equality){branch, LLVMGetSuccessor(branch, predicate == LLVMIntNE),
                           LLVMGetOperand(test, 0), LLVMGetOperand(test, 1)};
    return !LLVMIsAConstant(equality->value) && is_number(equality->constant);
}

/* Zero is zero in any type. */
static LLVMValueRef build_as(const Equality *equality, LLVMTypeRef type) {
    g_auto(LLVMBuilderRef) builder = builder_before(equality->branch);
    if (LLVMTypeOf(equality->value) == type)
        return equality->value;
    if (LLVMIsAConstantPointerNull(equality->constant))
        return LLVMBuildPtrToInt(builder, equality->value, type, "");
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind
               ? LLVMBuildIntToPtr(builder, equality->value, type, "")
               : LLVMBuildIntCast2(builder, equality->value, type, false, "");
}

static void reuse_in(const Equality *equality, LLVMValueRef user, unsigned operand,
                     Places *places) {
    LLVMValueRef old = LLVMGetOperand(user, operand);
    if ((old == equality->constant ||
         (is_number(old) && LLVMIsNull(old) && LLVMIsNull(equality->constant))) &&
        places_take(places))
        LLVMSetOperand(user, operand, build_as(equality, LLVMTypeOf(old)));
}

/* There is one edge between the two. */
static void reuse_on_edge(const Equality *equality, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                          Places *places) {
    FOR_EACH_PHI (phi, to)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == from)
                reuse_in(equality, phi, i, places);
}

/* Further on, the value would hold its register for too long. */
static void reuse(const Equality *equality, Places *places) {
    reuse_on_edge(equality, LLVMGetInstructionParent(equality->branch), equality->to, places);
    LLVMValueRef next = LLVMGetFirstInstruction(equality->to);
    if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(equality->to))))
        return;
    if (instruction_is_jump(next))
        reuse_on_edge(equality, equality->to, LLVMGetSuccessor(next, 0), places);
    else if (LLVMIsAReturnInst(next) && operand_count(next) > 0)
        reuse_in(equality, next, 0, places);
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    /* Memory at address 0 can be used, and then it matters where a pointer to it came from. */
    if (attribute_has(function, "null_pointer_is_valid"))
        return;
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    Equality equality;
    for (unsigned i = 0; i < blocks->len; i++)
        if (read_equality(LLVMGetBasicBlockTerminator(blocks->pdata[i]), &equality))
            reuse(&equality, &places);
}

const Step step_reuse_tested = {"reuse-tested",
                                "Uses a tested value for the constant that it was found to equal",
                                {0, 0, 10},
                                .run_function = run,
                                .parameters = {PART_PARAMETER}};
