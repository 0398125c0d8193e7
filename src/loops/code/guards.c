/* With constant sizes all of this folds, but for comparing addresses. */
#include "loops/code/guards.h"

#include "loops/nest/inputs.h"
#include "loops/plan/band.h"

LLVMValueRef guard_sizes(Code *code, const Model *model) {
    LLVMValueRef all = truth_constant(code, true);
    for (unsigned symbol = FIRST_SIZE; symbol < FIRST_SIZE + model->nest->sizes; symbol++) {
        Index *size = &code->sizes[symbol - FIRST_SIZE];
        LLVMValueRef value = index_value(code, *size);
        if (shape_gives(&model->shape, symbol)) {
            *size = index_constant(model->shape.of[symbol - FIRST_SIZE]);
            all = truth_and(
                code, all,
                LLVMBuildICmp(code->builder, LLVMIntEQ, value, index_value(code, *size), ""));
        }
        if (!(model->symbols >> symbol & 1))
            continue;
        value = index_value(code, *size);
        all = truth_and(code, all,
                        LLVMBuildICmp(code->builder, LLVMIntULE, value,
                                      index_value(code, index_constant(model->limit)), ""));
        *size = index_of(value, 0, (double)model->limit);
    }
    return all;
}

static Span span_of(const Code *code, const Model *model, Set set, unsigned dim) {
    Box anywhere = box_everywhere();
    Set context = set_shadow(set_image(model->assumed, &(Mapping){}, set.depth), 0);
    return box_cover(code, &anywhere, set_condition(set_gist(set_shadow(set, DIM(dim)), context)),
                     dim);
}

/* By each counter's range alone. */
static LLVMValueRef is_never_negative(const Code *code, const Model *model, const Case *demand) {
    Polynomial rest = demand->value;
    Index least = index_constant(0);
    LLVMValueRef runs = truth_constant(code, true);
    FOR_EACH_DIM (dim, (Dims)polynomial_symbols(&demand->value)) {
        Polynomial factor = polynomial_factor_of(&rest, dim),
                   counter = polynomial_of(affine_symbol(dim));
        Span span = span_of(code, model, demand->where, dim);
        Index slope = code_polynomial(code, &factor);
        least = index_add(
            code, least, 1,
            index_multiply(code, slope,
                           index_select(code, index_at_least(code, slope, index_constant(0)),
                                        span.low, span.high)));
        runs = truth_and(code, runs, span_is_filled(code, span));
        counter = polynomial_multiply(&counter, &factor);
        rest = polynomial_add(rest, -1, &counter);
    }
    least = index_add(code, least, 1, code_polynomial(code, &rest));
    LLVMValueRef is_natural = index_at_least(code, least, index_constant(0));
    return truth_or(code, is_natural, truth_not(code, runs));
}

typedef struct {
    Index strides[MOST_DEPTH];
    Span spans[MOST_DEPTH];
} Outline;

static Outline outline_of(const Code *code, const Model *model, const Array *array) {
    Outline outline;
    for (unsigned i = 0; i < array->rank; i++) {
        outline.strides[i] = code_polynomial(code, &array->strides[i]);
        outline.spans[i] = span_of(code, model, array->footprint, i);
    }
    return outline;
}

static Index width_of(const Code *code, const Outline *outline, unsigned i) {
    return index_add(code, outline->spans[i].high, -1, outline->spans[i].low);
}

/* Each stride in use must be more than all the others that are no longer can add up to. */
static LLVMValueRef is_one_to_one(const Code *code, const Array *array, const Outline *outline) {
    LLVMValueRef all = truth_constant(code, true);
    for (unsigned i = 0; i < array->rank; i++) {
        Index below = index_constant(1);
        for (unsigned j = 0; j < array->rank; j++) {
            if (j == i)
                continue;
            Index reach = index_multiply(code, width_of(code, outline, j), outline->strides[j]);
            below = index_add(
                code, below, 1,
                index_select(code, index_at_least(code, outline->strides[i], outline->strides[j]),
                             reach, index_constant(0)));
        }
        LLVMValueRef is_flat = index_at_least(code, index_constant(0), width_of(code, outline, i));
        all = truth_and(code, all,
                        truth_or(code, is_flat, index_at_least(code, outline->strides[i], below)));
    }
    return all;
}

LLVMValueRef guard_arithmetic(const Code *code, const Model *model) {
    LLVMValueRef all = box_satisfies(code, &(Box){}, set_condition(model->context));
    FOR_EACH_ITEM (const Case, demand, model->demands)
        all = truth_and(code, all, is_never_negative(code, model, demand));
    FOR_EACH_ITEM (const Array, array, model->arrays) {
        if (!array->base)
            continue;
        Outline outline = outline_of(code, model, array);
        for (unsigned i = 0; i < array->rank; i++)
            all = truth_and(code, all, index_at_least(code, outline.strides[i], index_constant(0)));
        if (array->is_written)
            all = truth_and(code, all, is_one_to_one(code, array, &outline));
    }
    return all;
}

static Span span_of_outline(const Code *code, const Outline *outline, unsigned rank) {
    Span span = span_point(index_constant(0));
    for (unsigned i = 0; i < rank; i++) {
        span.low = index_add(code, span.low, 1,
                             index_multiply(code, outline->spans[i].low, outline->strides[i]));
        span.high = index_add(code, span.high, 1,
                              index_multiply(code, outline->spans[i].high, outline->strides[i]));
    }
    return span;
}

Span array_span(const Code *code, const Model *model, const Array *array) {
    Outline outline = outline_of(code, model, array);
    return span_of_outline(code, &outline, array->rank);
}

/* All in bytes. A matrix also has columns of some height, which start `pitch` apart. */
typedef struct {
    LLVMValueRef origin;
    Index start, length;
    bool is_written, is_matrix;
    Index height, pitch;
} Stretch;

static Index address_of(const Code *code, LLVMValueRef pointer) {
    return index_of(LLVMBuildFreeze(code->builder,
                                    LLVMBuildPtrToInt(code->builder, pointer,
                                                      LLVMInt64TypeInContext(code->context), ""),
                                    ""),
                    -INFINITY, INFINITY);
}

static Stretch stretch_of(const Code *code, const Model *model, const Array *array,
                          LLVMValueRef pointer) {
    Outline outline = outline_of(code, model, array);
    Span span = span_of_outline(code, &outline, array->rank);
    Index bytes = index_constant(array->bytes);
    Stretch stretch = {pointer_origin(array->base->value),
                       index_add(code, address_of(code, pointer), array->bytes, span.low)};
    stretch.length = index_multiply(code, bytes, span_length(code, span));
    stretch.is_written = array->is_written;
    stretch.is_matrix = array->rank == 2;
    if (stretch.is_matrix) {
        stretch.height = index_multiply(code, bytes, span_length(code, outline.spans[0]));
        stretch.pitch = index_multiply(code, bytes, outline.strides[1]);
    }
    return stretch;
}

/* Blocks of one matrix, of which one lies above the other. */
static void require_other_rows(const Code *code, const Stretch *a, const Stretch *b, Index distance,
                               LLVMBasicBlockRef otherwise) {
    LLVMValueRef is_longer = index_at_least(code, a->pitch, b->pitch),
                 is_shorter = index_at_least(code, b->pitch, a->pitch);
    LLVMValueRef is_equal = truth_and(code, is_longer, is_shorter);
    code_require(code, truth_and(code, is_equal, index_at_least(code, a->pitch, index_constant(1))),
                 otherwise);
    Index row = index_add(code, distance, -1,
                          index_multiply(code, index_divide(code, distance, a->pitch), a->pitch));
    code_require(code, index_at_least(code, row, a->height), otherwise);
    code_require(code, index_at_least(code, a->pitch, index_add(code, row, 1, b->height)),
                 otherwise);
}

static void require_apart(const Code *code, const Stretch *a, const Stretch *b,
                          LLVMBasicBlockRef otherwise) {
    Index distance = index_add(code, b->start, -1, a->start);
    LLVMValueRef gap = index_value(code, index_plus(index_add(code, distance, 1, b->length), -1));
    LLVMValueRef meet = LLVMBuildICmp(
        code->builder, LLVMIntULT, gap,
        index_value(code, index_plus(index_add(code, a->length, 1, b->length), -1)), "");
    if (!a->is_matrix || !b->is_matrix) {
        code_require(code, truth_not(code, meet), otherwise);
        return;
    }
    WHEN (code, meet)
        require_other_rows(code, a, b, distance, otherwise);
}

void guard_overlap(const Code *code, const Model *model, const LLVMValueRef *inputs,
                   const GArray *watches, LLVMBasicBlockRef otherwise) {
    g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(Stretch));
    FOR_EACH_ITEM (const Array, array, model->arrays) {
        Stretch stretch =
            array->base ? stretch_of(code, model, array, inputs[array->base->number]) : (Stretch){};
        g_array_append_vals(stretches, &stretch, array->base != NULL);
    }
    for (unsigned i = 0; watches && i < watches->len; i++) {
        const Watch *watch = &g_array_index(watches, Watch, i);
        g_array_append_vals(stretches,
                            &(Stretch){watch->origin, address_of(code, watch->address),
                                       index_constant(watch->bytes)},
                            1);
    }
    const Stretch *all = (const Stretch *)stretches->data;
    for (const Stretch *a = all; a < all + stretches->len; a++)
        for (const Stretch *b = a + 1; b < all + stretches->len; b++)
            if ((a->is_written || b->is_written) && !origins_are_distinct(a->origin, b->origin))
                require_apart(code, a, b, otherwise);
}

Extents guard_extents(const Code *code, const Model *model) {
    const Statement *deepest = model->statements->pdata[statements_principal(model, ~(Nodes)0)];
    Extents extents = {index_constant(1), index_constant(0)};
    for (unsigned dim = 0; dim < deepest->moment.level->depth; dim++) {
        Index length = span_length(code, span_of(code, model, deepest->domain, dim));
        extents.work =
            index_min(code, index_multiply(code, extents.work, length), index_constant(MOST_WORK));
        extents.longest = index_max(code, extents.longest, length);
    }
    return extents;
}
