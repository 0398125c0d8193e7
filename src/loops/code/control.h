/* Branches and loops in generated code, written as C's own. The body is generated once for each
 * way, or each iteration, that is not ruled out, and must not `break`. */
#pragma once

#include "loops/code/box.h"

LLVMBasicBlockRef code_block(const Code *code);

/* Goes on if it is true. */
void code_require(const Code *code, LLVMValueRef truth, LLVMBasicBlockRef otherwise);

/* In the function's frame. */
LLVMValueRef code_slot(const Code *code, LLVMTypeRef type);

typedef struct {
    const Code *code;
    LLVMValueRef truth;
    bool has_else;
    unsigned turn;
    bool side; /* The one that is being generated. */
    LLVMBasicBlockRef other, after;
} Fork;

bool fork_next(Fork *fork);

#define WHEN(code, truth) for (Fork when = {code, truth}; fork_next(&when);)
#define EITHER_WAY(fork, code, truth) for (Fork fork = {code, truth, true}; fork_next(&(fork));)

typedef struct {
    const Code *code;
    Span span;
    Index step;
    unsigned most_unrolled; /* Iterations, if their number is known. */
    Index at;               /* The rest is set by counter_next. */
    unsigned copies;        /* Of the body. */
    unsigned turn;
    LLVMBasicBlockRef after;
} Count;

bool counter_next(Count *counter);

#define COUNTING(counter, ...) for (Count counter = {__VA_ARGS__}; counter_next(&(counter));)

/* The first count after the last whole step of a span that may be empty. */
Index span_after_steps(const Code *code, Span span, int64_t step);

/* A loop whose body decides how far each iteration goes. */
typedef struct {
    const Code *code;
    Span span;
    Index at;
    LLVMBasicBlockRef after;
} Walk;

Walk walk_begin(const Code *code, Span span);

/* Ends the iteration. What follows is reached only if `skip` is not NULL, from whatever leads
 * there. */
void walk_continue(const Walk *walk, Index next, LLVMBasicBlockRef skip);
