/* Integer arithmetic for generated code. Whatever can be known while generating is: constants,
 * ranges, and that two values differ by a constant. Tests on such values fold, and so does the code
 * that depends on them. */
#pragma once

#include "ir/llvm.h"
#include "loops/algebra/polynomial.h"

typedef struct {
    LLVMValueRef base; /* A 64-bit integer, or NULL for 0. */
    int64_t offset;
    double least, most;    /* Of the base. */
    LLVMValueRef opposite; /* What the base is the negation of; may be NULL. */
} Index;

/* Where code goes, and the nest's sizes there. */
typedef struct {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    Index sizes[MOST_SIZES];
} Code;

typedef struct {
    Index low, high; /* Both included. */
} Span;

/* For each counter, and for each primed one. */
typedef struct {
    Span of[FIRST_SIZE];
} Box;

/* Further from 0 than any counter. */
#define INDEX_FAR (INT64_C(1) << 40)

Index index_constant(int64_t constant);
Index index_of(LLVMValueRef value, double least, double most);
LLVMValueRef index_value(const Code *code, Index index);

static inline bool index_is(Index index, int64_t constant) {
    return !index.base && index.offset == constant;
}

Index index_plus(Index index, int64_t constant);

/* a + factor * b */
Index index_add(const Code *code, Index a, int64_t factor, Index b);
Index index_multiply(const Code *code, Index a, Index b);

/* By a positive number, rounding down; and up. */
Index index_divide(const Code *code, Index a, Index b);
Index index_divide_up(const Code *code, Index a, Index b);

Index index_min(const Code *code, Index a, Index b);
Index index_max(const Code *code, Index a, Index b);
Index index_select(const Code *code, LLVMValueRef truth, Index yes, Index no);

/* Truths are `i1` values, or vectors of them. One that is the same constant in every lane is a
 * scalar. */
LLVMValueRef truth_constant(const Code *code, bool is_true);
bool truth_is(LLVMValueRef truth, bool value);
LLVMValueRef truth_tidy(const Code *code, LLVMValueRef truth);
LLVMValueRef truth_not(const Code *code, LLVMValueRef a);
LLVMValueRef truth_and(const Code *code, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef truth_or(const Code *code, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef index_at_least(const Code *code, Index a, Index b);

/* 1 for a scalar. */
unsigned value_lanes(LLVMValueRef value);

/* A scalar in each of so many lanes; any other value as it is. */
LLVMValueRef value_spread(const Code *code, LLVMValueRef value, unsigned lanes);

/* Of any mix of scalars and vectors. */
LLVMValueRef value_select(const Code *code, LLVMValueRef truth, LLVMValueRef yes, LLVMValueRef no);

/* Lane i of the result is lane picks[i] of both in a row. */
LLVMValueRef value_shuffle(const Code *code, LLVMValueRef a, LLVMValueRef b, const unsigned *picks,
                           unsigned lanes);

/* `types` are those that the intrinsic is overloaded on, and end with NULL; so do the arguments. */
LLVMValueRef code_intrinsic(const Code *code, unsigned intrinsic, LLVMTypeRef *types,
                            LLVMValueRef *arguments);
unsigned intrinsic_named(const char *name);

#define TYPES(...) ((LLVMTypeRef[]){__VA_ARGS__, NULL})
#define VALUES(...) ((LLVMValueRef[]){__VA_ARGS__, NULL})

/* So many elements further on. */
LLVMValueRef code_offset(const Code *code, LLVMTypeRef type, LLVMValueRef pointer, Index elements);
