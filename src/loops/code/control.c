/* Loops test at their end, behind a guard, as the back end likes them. */
#include "loops/code/control.h"

static LLVMValueRef function_of(const Code *code) {
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(code->builder));
}

LLVMBasicBlockRef code_block(const Code *code) {
    return LLVMAppendBasicBlockInContext(code->context, function_of(code), "");
}

static void go_to(const Code *code, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(code->builder));
    LLVMPositionBuilderAtEnd(code->builder, block);
}

void code_require(const Code *code, LLVMValueRef truth, LLVMBasicBlockRef otherwise) {
    if (truth_is(truth, true))
        return;
    LLVMBasicBlockRef next = code_block(code);
    LLVMBuildCondBr(code->builder, truth, next, otherwise);
    go_to(code, next);
}

LLVMValueRef code_slot(const Code *code, LLVMTypeRef type) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_of(code));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(code->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    return LLVMBuildAlloca(builder, type, "");
}

bool fork_next(Fork *fork) {
    const Code *code = fork->code;
    fork->side = fork->turn++ == 0;
    if (LLVMIsConstant(fork->truth)) {
        fork->side = truth_is(fork->truth, true);
        return fork->turn == 1 && (fork->side || fork->has_else);
    }
    if (fork->side) {
        fork->after = code_block(code);
        fork->other = fork->has_else ? code_block(code) : fork->after;
        code_require(code, fork->truth, fork->other);
        return true;
    }
    LLVMBuildBr(code->builder, fork->after);
    bool goes_on = fork->has_else && fork->turn == 2;
    go_to(code, goes_on ? fork->other : fork->after);
    return goes_on;
}

static Index begin_loop(const Code *code, Span span) {
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(code->builder), head = code_block(code);
    LLVMValueRef first = index_value(code, span.low);
    LLVMBuildBr(code->builder, head);
    go_to(code, head);
    LLVMValueRef phi = LLVMBuildPhi(code->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(phi, &first, &entry, 1);
    return index_of(phi, span.low.least + (double)span.low.offset,
                    span.high.most + (double)span.high.offset);
}

static void repeat(const Code *code, Index at, Index next, Index last, LLVMBasicBlockRef after) {
    LLVMValueRef value = index_value(code, next);
    LLVMAddIncoming(at.base, &value, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(code->builder)}, 1);
    LLVMBuildCondBr(code->builder,
                    LLVMBuildICmp(code->builder, LLVMIntSLE, value, index_value(code, last), ""),
                    LLVMGetInstructionParent(at.base), after);
}

/* -1 if it is not known. */
static int64_t count_trips(const Count *counter) {
    if (truth_is(span_is_filled(counter->code, counter->span), false))
        return 0;
    Index room = index_add(counter->code, counter->span.high, -1, counter->span.low);
    return room.base || counter->step.base ? -1 : room.offset / counter->step.offset + 1;
}

bool counter_next(Count *counter) {
    const Code *code = counter->code;
    if (counter->after) {
        repeat(code, counter->at, index_add(code, counter->at, 1, counter->step),
               counter->span.high, counter->after);
        go_to(code, counter->after);
        return false;
    }
    int64_t trips = counter->turn ? counter->copies : count_trips(counter);
    if (trips >= 0 && trips <= MAX(counter->most_unrolled, 1)) {
        counter->copies = (unsigned)trips;
        counter->at = index_plus(counter->span.low, counter->turn * counter->step.offset);
        return counter->turn++ < trips;
    }
    if (trips > 0)
        counter->span.high = index_plus(counter->span.low, (trips - 1) * counter->step.offset);
    counter->copies = 1;
    counter->after = code_block(code);
    code_require(code, span_is_filled(code, counter->span), counter->after);
    counter->at = begin_loop(code, counter->span);
    return true;
}

Index span_after_steps(const Code *code, Span span, int64_t step) {
    Index length = index_max(code, span_length(code, span), index_constant(0));
    return index_add(code, span.low, step, index_divide(code, length, index_constant(step)));
}

Walk walk_begin(const Code *code, Span span) {
    Walk walk = {code, span, .after = code_block(code)};
    code_require(code, span_is_filled(code, span), walk.after);
    walk.at = begin_loop(code, span);
    return walk;
}

void walk_continue(const Walk *walk, Index next, LLVMBasicBlockRef skip) {
    repeat(walk->code, walk->at, next, walk->span.high, walk->after);
    go_to(walk->code, skip ? skip : walk->after);
}
