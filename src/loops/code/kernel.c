/* Loop bounds need only cover the domain, since each tile masks what is not in it. */
#include "loops/code/kernel.h"

#include "ir/routines.h"
#include "loops/code/access.h"
#include "loops/code/buffer.h"
#include "loops/code/storage.h"
#include "loops/code/tile.h"

/* How many copies of a tile's code `unroll` may make. */
enum { MOST_COPIES = 64 };

/* Room for the widest vector. */
enum { SINK_WORDS = 64 };

static void run_tier(Storage *storage, unsigned index, Box box);

static void run_tiles(Storage *storage, unsigned index, Box box, Span span) {
    const Code *code = storage->scene.code;
    const Stratum *tier = &storage->scene.plan->tiers[index];
    Index step = storage->steps[index], end = box.of[tier->dim].high;
    unsigned copies = storage->scene.copies;
    COUNTING (counter, code, span, step, tier->grain ? 1 : copies) {
        Index last = index_plus(index_add(code, counter.at, 1, step), -1);
        box.of[tier->dim] = (Span){counter.at, tier->grain ? index_min(code, last, end) : last};
        storage->scene.copies = counter.after ? 1 : MAX(copies / counter.copies, 1);
        run_tier(storage, index + 1, box);
    }
    storage->scene.copies = copies;
}

/* Panels, and tiles within tiles, lie on a grid. */
static bool keeps_to_grid(const Plan *plan, unsigned index) {
    const Stratum *tier = &plan->tiers[index];
    return tier->grain || tier->is_single || plan_tier_before(plan, tier->dim, index) ||
           (plan->layout.packs & DIM(tier->dim));
}

static void run_tier(Storage *storage, unsigned index, Box box) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    storage_enter(storage, index, &box);
    if (index == plan->tier_count) {
        tile_emit(&storage->scene, &box);
        return;
    }
    const Stratum *tier = &plan->tiers[index];
    Index step = storage->steps[index], start = box.of[tier->dim].low;
    Span span =
        tier->is_single ? span_point(start) : box_cover(code, &box, plan->points, tier->dim);
    if (tier->step > 1 && keeps_to_grid(plan, index)) {
        LLVMValueRef is_filled = span_is_filled(code, span);
        Index skipped = index_divide(
            code, index_max(code, index_add(code, span.low, -1, start), index_constant(0)), step);
        span.low = index_add(code, start, 1, index_multiply(code, skipped, step));
        span.high = index_select(code, is_filled, span.high, index_plus(span.low, -1));
    }
    /* With known bounds, a last tile that is not whole has code of its own, and so no other is
     * masked. */
    if (!tier->grain && !span.low.base && !span.high.base) {
        Index rest = span_after_steps(code, span, tier->step);
        run_tiles(storage, index, box, (Span){span.low, index_plus(rest, -1)});
        span.low = rest;
    }
    run_tiles(storage, index, box, span);
}

static void run_kept(const GPtrArray *storages, unsigned dim, Box kept) {
    const Storage *first = storages->pdata[0];
    const Code *code = first->scene.code;
    Span span = span_from(index_constant(0), 0);
    FOR_EACH_ITEM (Storage, storage, storages) {
        Box box = storage->whole;
        memcpy(box.of, kept.of, dim * sizeof *box.of);
        if (dim == first->scene.plan->band->kept)
            run_tier(storage, 0, box);
        else
            span = span_join(code, span, box_cover(code, &box, storage->scene.plan->points, dim));
    }
    COUNTING (counter, code, span, index_constant(1)) {
        kept.of[dim] = span_point(counter.at);
        run_kept(storages, dim + 1, kept);
    }
}

static void emit_body(const Code *code, const GPtrArray *plans, const LLVMValueRef *inputs) {
    g_autoptr(GPtrArray) storages = g_ptr_array_new();
    LLVMValueRef sink =
        code_slot(code, LLVMArrayType2(LLVMInt64TypeInContext(code->context), SINK_WORDS));
    Index bytes = index_constant(0);
    int64_t stack_bytes = 0;
    FOR_EACH_ITEM (const Plan, plan, plans) {
        Storage *storage = storage_new(code, plan, inputs, sink, stack_bytes);
        stack_bytes = storage->stack_bytes;
        storage->scene.copies = plan->layout.unrolls ? MOST_COPIES : 1;
        bytes = index_max(code, bytes, storage->bytes);
        g_ptr_array_add(storages, storage);
    }
    LLVMValueRef buffer = index_is(bytes, 0) ? NULL : buffer_borrow(code, bytes);
    if (buffer) {
        LLVMBasicBlockRef failure = code_block(code);
        code_require(code, LLVMBuildIsNotNull(code->builder, buffer, ""), failure);
        g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(code->context);
        LLVMPositionBuilderAtEnd(builder, failure);
        LLVMBuildRet(builder, truth_constant(code, false));
    }
    FOR_EACH_ITEM (Storage, storage, storages)
        storage_place(storage, buffer);
    run_kept(storages, 0, (Box){});
    if (buffer)
        buffer_return(code, buffer);
    LLVMBuildRet(code->builder, truth_constant(code, true));
}

LLVMValueRef kernel_add_function(const Nest *nest, const char *suffix, LLVMTypeRef type) {
    g_autofree char *name = g_strconcat(value_name(nest->function), suffix, NULL);
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(nest->function), name, type);
    function_take_after(function, nest->function);
    return function;
}

static bool is_needed(const Code *code, const Model *model, const Input *input) {
    if (input->kind == INPUT_SIZE)
        return (model->symbols >> input->symbol & 1) &&
               code->sizes[input->symbol - FIRST_SIZE].base;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    FOR_EACH_ITEM (const Statement, statement, model->statements)
        term_collect(statement->value, TERM_INPUT, terms);
    FOR_EACH_ITEM (const Term, term, terms)
        if (term->input == input)
            return true;
    FOR_EACH_ITEM (const Array, array, model->arrays)
        if (array->base == input)
            return true;
    return false;
}

/* The back end splits vectors that are wider than this says, unless the user's flags ask for them.
 */
static void allow_vectors(LLVMValueRef kernel) {
    if (attribute_has(kernel, "min-legal-vector-width") &&
        !attribute_has(kernel, "prefer-vector-width"))
        attribute_set(kernel, "min-legal-vector-width", "512");
}

LLVMValueRef kernel_call(const Code *code, const Model *model, const GPtrArray *plans,
                         const LLVMValueRef *inputs) {
    g_autoptr(GPtrArray) needed = g_ptr_array_new(), arguments = g_ptr_array_new(),
                         types = g_ptr_array_new();
    FOR_EACH_ITEM (const Input, input, model->nest->inputs) {
        if (!is_needed(code, model, input))
            continue;
        g_ptr_array_add(needed, (void *)input);
        g_ptr_array_add(arguments, inputs[input->number]);
        g_ptr_array_add(types, LLVMTypeOf(inputs[input->number]));
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMInt1TypeInContext(code->context),
                                        (LLVMTypeRef *)types->pdata, types->len, false);
    LLVMValueRef kernel = kernel_add_function(model->nest, ".nest", type);
    attribute_set(kernel, KERNEL_ATTRIBUTE, "");
    allow_vectors(kernel);
    LLVMSetAlignment(kernel, LINE_BYTES);

    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(code->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(code->context, kernel, ""));
    Code inner = *code;
    inner.builder = builder;
    for (unsigned i = 0; i < MOST_SIZES; i++)
        inner.sizes[i] = inner.sizes[i].base ? index_constant(0) : inner.sizes[i];
    g_autofree LLVMValueRef *own = g_new0(LLVMValueRef, model->nest->inputs->len);
    for (unsigned i = 0; i < needed->len; i++) {
        const Input *input = needed->pdata[i];
        own[input->number] = LLVMGetParam(kernel, i);
        if (input->kind == INPUT_SIZE)
            inner.sizes[input->symbol - FIRST_SIZE] =
                index_of(own[input->number], 0, (double)model->limit);
        if (input->kind == INPUT_BASE)
            LLVMAddAttributeAtIndex(
                kernel, i + 1,
                LLVMCreateEnumAttribute(code->context, attribute_kind("noalias"), 0));
    }
    emit_body(&inner, plans, own);
    return LLVMBuildCall2(code->builder, type, kernel, (LLVMValueRef *)arguments->pdata,
                          arguments->len, "");
}
