/* Each expansion is for scalars only. */
#include "ir/expand.h"

#include "ir/edit.h"
#include "support/words.h"

enum { FLOAT_BITS = 32, DOUBLE_BITS = 64 };

typedef struct {
    LLVMBuilderRef builder;
    LLVMValueRef call;
    LLVMValueRef first;
    LLVMValueRef second;
    LLVMIntPredicate predicate;
} Site;

static LLVMValueRef expand_sign(const Site *site) {
    LLVMBuilderRef builder = site->builder;
    LLVMTypeRef type = LLVMTypeOf(site->call);
    unsigned width = LLVMGetTypeKind(type) == LLVMFloatTypeKind ? FLOAT_BITS : DOUBLE_BITS;
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(type), width);
    LLVMValueRef sign = LLVMConstInt(integer, 1ULL << (width - 1), false);
    LLVMValueRef bits = LLVMBuildAnd(builder, LLVMBuildBitCast(builder, site->first, integer, ""),
                                     LLVMConstNot(sign), "");
    if (LLVMGetNumArgOperands(site->call) == 2)
        bits = LLVMBuildOr(
            builder, bits,
            LLVMBuildAnd(builder, LLVMBuildBitCast(builder, site->second, integer, ""), sign, ""),
            "");
    return LLVMBuildBitCast(builder, bits, type, "");
}

static LLVMValueRef expand_choice(const Site *site) {
    LLVMValueRef keeps_first =
        LLVMBuildICmp(site->builder, site->predicate, site->first, site->second, "");
    return LLVMBuildSelect(site->builder, keeps_first, site->first, site->second, "");
}

static LLVMValueRef expand_magnitude(const Site *site) {
    return expand_choice(&(Site){site->builder, site->call, site->first,
                                 LLVMBuildNeg(site->builder, site->first, ""), LLVMIntSGT});
}

static LLVMValueRef expand_multiply_add(const Site *site) {
    return LLVMBuildFAdd(site->builder, LLVMBuildFMul(site->builder, site->first, site->second, ""),
                         LLVMGetOperand(site->call, 2), "");
}

static const struct {
    const char *names;
    LLVMValueRef (*expand)(const Site *site);
    LLVMIntPredicate predicate;
} EXPANSIONS[] = {
    {"llvm.fabs.f32 llvm.fabs.f64 llvm.copysign.f32 llvm.copysign.f64", expand_sign},
    {"llvm.smax.i*", expand_choice, LLVMIntSGT},
    {"llvm.smin.i*", expand_choice, LLVMIntSLT},
    {"llvm.umax.i*", expand_choice, LLVMIntUGT},
    {"llvm.umin.i*", expand_choice, LLVMIntULT},
    {"llvm.abs.i*", expand_magnitude},
    {"llvm.fmuladd.f32 llvm.fmuladd.f64", expand_multiply_add},
};

void module_expand_intrinsics(LLVMModuleRef module, bool cannot_fuse) {
    FOR_EACH_FUNCTION (function, module) {
        for (size_t i = 0; LLVMGetIntrinsicID(function) && i < G_N_ELEMENTS(EXPANSIONS); i++) {
            if (!word_matches(value_name(function), EXPANSIONS[i].names) ||
                (EXPANSIONS[i].expand == expand_multiply_add && !cannot_fuse))
                continue;
            FOR_EACH_USE (use, function) {
                LLVMValueRef call = LLVMGetUser(use);
                g_auto(LLVMBuilderRef) builder = builder_before(call);
                instruction_replace(call, EXPANSIONS[i].expand(&(Site){
                                              builder, call, LLVMGetOperand(call, 0),
                                              LLVMGetOperand(call, 1), EXPANSIONS[i].predicate}));
            }
        }
    }
}
