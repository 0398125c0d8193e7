/* Nothing here promises not to wrap, since masked lanes may hold any count. */
#include "loops/code/index.h"

#include <math.h>

static LLVMValueRef word(const Code *code, int64_t constant) {
    return LLVMConstInt(LLVMInt64TypeInContext(code->context), (uint64_t)constant, true);
}

Index index_constant(int64_t constant) {
    return (Index){NULL, constant};
}

Index index_of(LLVMValueRef value, double least, double most) {
    return LLVMIsAConstantInt(value) ? index_constant(LLVMConstIntGetSExtValue(value))
                                     : (Index){value, 0, least, most};
}

LLVMValueRef index_value(const Code *code, Index index) {
    return !index.base    ? word(code, index.offset)
           : index.offset ? LLVMBuildAdd(code->builder, index.base, word(code, index.offset), "")
                          : index.base;
}

static double least_of(Index index) {
    return index.least + (double)index.offset;
}

static double most_of(Index index) {
    return index.most + (double)index.offset;
}

Index index_plus(Index index, int64_t constant) {
    index.offset = (int64_t)((uint64_t)index.offset + (uint64_t)constant);
    return index;
}

Index index_add(const Code *code, Index a, int64_t factor, Index b) {
    a = index_plus(a, (int64_t)((uint64_t)factor * (uint64_t)b.offset));
    if (!b.base || !factor)
        return a;
    if (a.base == b.base && factor == -1)
        return index_constant(a.offset);
    LLVMValueRef multiple =
        factor == 1 ? b.base : LLVMBuildMul(code->builder, b.base, word(code, factor), "");
    double ends[] = {(double)factor * b.least, (double)factor * b.most};
    return (Index){a.base ? LLVMBuildAdd(code->builder, a.base, multiple, "") : multiple, a.offset,
                   a.least + ends[factor < 0], a.most + ends[factor > 0],
                   a.base         ? NULL
                   : factor == -1 ? b.base
                   : factor == 1  ? b.opposite
                                  : NULL};
}

Index index_multiply(const Code *code, Index a, Index b) {
    if (!a.base || !b.base)
        return index_add(code, index_constant(0), a.base ? b.offset : a.offset, a.base ? a : b);
    double reach = fmax(-least_of(a), most_of(a)) * fmax(-least_of(b), most_of(b));
    LLVMValueRef left = index_value(code, a);
    return index_of(LLVMBuildMul(code->builder, left, index_value(code, b), ""),
                    least_of(a) >= 0 && least_of(b) >= 0 ? least_of(a) * least_of(b) : -reach,
                    reach);
}

Index index_divide(const Code *code, Index a, Index b) {
    if (index_is(b, 1))
        return a;
    LLVMValueRef dividend = index_value(code, a), divisor = index_value(code, b);
    if (least_of(a) < 0) {
        LLVMValueRef is_natural = index_at_least(code, a, index_constant(0));
        dividend = value_select(code, is_natural, dividend,
                                index_value(code, index_plus(index_add(code, a, -1, b), 1)));
    }
    return index_of(LLVMBuildSDiv(code->builder, dividend, divisor, ""), fmin(least_of(a), 0),
                    fmax(most_of(a), 0));
}

Index index_divide_up(const Code *code, Index a, Index b) {
    return index_divide(code, index_plus(index_add(code, a, 1, b), -1), b);
}

LLVMValueRef index_at_least(const Code *code, Index a, Index b) {
    if (a.base == b.base)
        return truth_constant(code, a.offset >= b.offset);
    if (least_of(a) >= most_of(b) || most_of(a) < least_of(b))
        return truth_constant(code, least_of(a) >= most_of(b));
    LLVMValueRef left = index_value(code, a);
    return LLVMBuildICmp(code->builder, LLVMIntSGE, left, index_value(code, b), "");
}

Index index_select(const Code *code, LLVMValueRef truth, Index yes, Index no) {
    if (LLVMIsConstant(truth) || (yes.base == no.base && yes.offset == no.offset))
        return truth_is(truth, true) ? yes : no;
    LLVMValueRef if_true = index_value(code, yes);
    return index_of(LLVMBuildSelect(code->builder, truth, if_true, index_value(code, no), ""),
                    fmin(least_of(yes), least_of(no)), fmax(most_of(yes), most_of(no)));
}

static Index extreme(const Code *code, Index a, Index b, bool is_greater) {
    LLVMValueRef is_first = is_greater ? index_at_least(code, a, b) : index_at_least(code, b, a);
    if (truth_is(is_greater ? index_at_least(code, b, a) : index_at_least(code, a, b), true))
        return b;
    Index result = index_select(code, is_first, a, b);
    double (*pick)(double, double) = is_greater ? fmax : fmin;
    return LLVMIsConstant(is_first) ? result
                                    : index_of(result.base, pick(least_of(a), least_of(b)),
                                               pick(most_of(a), most_of(b)));
}

Index index_min(const Code *code, Index a, Index b) {
    return extreme(code, a, b, false);
}

Index index_max(const Code *code, Index a, Index b) {
    return extreme(code, a, b, true);
}

LLVMValueRef truth_constant(const Code *code, bool is_true) {
    return LLVMConstInt(LLVMInt1TypeInContext(code->context), is_true, false);
}

bool truth_is(LLVMValueRef truth, bool value) {
    return truth == (value ? LLVMConstAllOnes : LLVMConstNull)(LLVMTypeOf(truth));
}

LLVMValueRef truth_tidy(const Code *code, LLVMValueRef truth) {
    return truth_is(truth, true) || truth_is(truth, false)
               ? truth_constant(code, truth_is(truth, true))
               : truth;
}

LLVMValueRef truth_not(const Code *code, LLVMValueRef a) {
    return LLVMBuildNot(code->builder, a, "");
}

/* `decisive` is the value of either that decides the result. */
static LLVMValueRef connect(const Code *code, LLVMValueRef a, LLVMValueRef b, bool decisive) {
    if (truth_is(a, decisive) || truth_is(b, !decisive) || a == b)
        return a;
    if (truth_is(b, decisive) || truth_is(a, !decisive))
        return b;
    unsigned lanes = MAX(value_lanes(a), value_lanes(b));
    a = value_spread(code, a, lanes);
    return truth_tidy(code, LLVMBuildBinOp(code->builder, decisive ? LLVMOr : LLVMAnd, a,
                                           value_spread(code, b, lanes), ""));
}

LLVMValueRef truth_and(const Code *code, LLVMValueRef a, LLVMValueRef b) {
    return connect(code, a, b, false);
}

LLVMValueRef truth_or(const Code *code, LLVMValueRef a, LLVMValueRef b) {
    return connect(code, a, b, true);
}

unsigned value_lanes(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind
               ? LLVMGetVectorSize(LLVMTypeOf(value))
               : 1;
}

LLVMValueRef value_shuffle(const Code *code, LLVMValueRef a, LLVMValueRef b, const unsigned *picks,
                           unsigned lanes) {
    g_autofree LLVMValueRef *numbers = g_new(LLVMValueRef, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        numbers[lane] =
            LLVMConstInt(LLVMInt32TypeInContext(code->context), picks ? picks[lane] : 0, false);
    return LLVMBuildShuffleVector(code->builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                  LLVMConstVector(numbers, lanes), "");
}

LLVMValueRef value_spread(const Code *code, LLVMValueRef value, unsigned lanes) {
    if (lanes == 1 || value_lanes(value) > 1)
        return value;
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    return value_shuffle(code,
                         LLVMBuildInsertElement(code->builder, empty, value, word(code, 0), ""),
                         NULL, NULL, lanes);
}

LLVMValueRef value_select(const Code *code, LLVMValueRef truth, LLVMValueRef yes, LLVMValueRef no) {
    if (truth_is(truth, true) || truth_is(truth, false))
        return truth_is(truth, true) ? yes : no;
    unsigned lanes = MAX(value_lanes(truth), MAX(value_lanes(yes), value_lanes(no)));
    yes = value_spread(code, yes, lanes);
    return LLVMBuildSelect(code->builder, truth, yes, value_spread(code, no, lanes), "");
}

unsigned intrinsic_named(const char *name) {
    return LLVMLookupIntrinsicID(name, strlen(name));
}

LLVMValueRef code_intrinsic(const Code *code, unsigned intrinsic, LLVMTypeRef *types,
                            LLVMValueRef *arguments) {
    unsigned type_count = 0, count = 0;
    while (types[type_count])
        type_count++;
    while (arguments[count])
        count++;
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(code->builder)));
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(module, intrinsic, types, type_count);
    return LLVMBuildCall2(code->builder, LLVMGlobalGetValueType(callee), callee, arguments, count,
                          "");
}

LLVMValueRef code_offset(const Code *code, LLVMTypeRef type, LLVMValueRef pointer, Index elements) {
    if (elements.base)
        pointer = LLVMBuildGEP2(code->builder, type, pointer, &elements.base, 1, "");
    return elements.offset ? LLVMBuildGEP2(code->builder, type, pointer,
                                           VALUES(word(code, elements.offset)), 1, "")
                           : pointer;
}
