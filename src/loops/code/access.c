/* A register whose lanes are not neighbours in memory goes lane by lane. A scalar mask needs no
 * branch: it chooses between the address and the scene's sink. */
#include "loops/code/access.h"

#include "loops/code/rows.h"

#include <llvm-c/Target.h>

/* The terms are added from those that change least often, so that neighbours share most of them. */
LLVMValueRef access_address(const Scene *scene, const Term *element, const Box *point) {
    const Code *code = scene->code;
    const Home *home = &scene->homes[element->array->number];
    Index moving = index_constant(0), fixed = index_constant(0);
    for (unsigned i = element->array->rank; i-- > 0;) {
        Affine form =
            affine_scale(home->signs[i], affine_plus(element->subscripts->of[i], -home->shifts[i]));
        Index subscript = index_add(code, box_least(code, point, &form), -1, home->origins[i]);
        fixed = index_add(code, fixed, subscript.offset, home->strides[i]);
        subscript.offset = 0;
        moving = index_add(code, moving, 1, index_multiply(code, subscript, home->strides[i]));
    }
    fixed = index_plus(fixed, moving.offset);
    moving.offset = 0;
    return code_offset(code, element->type, code_offset(code, element->type, home->pointer, moving),
                       fixed);
}

bool access_is_padded(const Scene *scene, const Term *element) {
    const Term *usual = scene->homes[element->array->number].usual;
    return usual && subscripts_equal(usual, element);
}

/* 1 if later lanes are at the next addresses, -1 if at those before, and otherwise 0. */
static int64_t direction_of(const Step *step, const Term *element) {
    const Home *home = &step->scene->homes[element->array->number];
    Index stride = index_constant(0);
    for (unsigned i = 0; i < element->array->rank; i++)
        stride = index_add(step->scene->code, stride,
                           home->signs[i] * element->subscripts->of[i].of[step->vector],
                           home->strides[i]);
    return index_is(stride, 1) || index_is(stride, -1)
               ? (step->descends ? -stride.offset : stride.offset)
               : 0;
}

static LLVMValueRef reverse(const Code *code, LLVMValueRef value) {
    unsigned lanes = value_lanes(value);
    g_autofree unsigned *picks = g_new(unsigned, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        picks[lane] = lanes - 1 - lane;
    return lanes == 1 ? value : value_shuffle(code, value, NULL, picks, lanes);
}

static LLVMValueRef lane_of(const Code *code, LLVMValueRef value, unsigned lane) {
    return value_lanes(value) == 1
               ? value
               : LLVMBuildExtractElement(code->builder, value,
                                         index_value(code, index_constant(lane)), "");
}

static LLVMTypeRef type_of(LLVMTypeRef type, unsigned lanes) {
    return lanes == 1 ? type : LLVMVectorType(type, lanes);
}

static LLVMValueRef aligned(LLVMValueRef access, unsigned alignment) {
    LLVMSetAlignment(access, alignment);
    return access;
}

static LLVMValueRef aligned_call(LLVMValueRef call, unsigned argument, unsigned alignment) {
    LLVMAddCallSiteAttribute(
        call, argument,
        LLVMCreateEnumAttribute(value_context(call), attribute_kind("align"), alignment));
    return call;
}

static LLVMValueRef load_row(const Scene *scene, const Array *array, unsigned lanes,
                             LLVMValueRef pointer, LLVMValueRef mask) {
    const Code *code = scene->code;
    LLVMTypeRef type = type_of(array->type, lanes);
    if (truth_is(mask, false))
        return LLVMConstNull(type);
    if (value_lanes(mask) == 1)
        return aligned(
            LLVMBuildLoad2(code->builder, type, value_select(code, mask, pointer, scene->sink), ""),
            array->alignment);
    return aligned_call(code_intrinsic(code, intrinsic_named("llvm.masked.load"),
                                       TYPES(type, LLVMTypeOf(pointer)),
                                       VALUES(pointer, mask, LLVMConstNull(type))),
                        1, array->alignment);
}

static LLVMValueRef lane_address(const Step *step, const Term *element, Spot spot, unsigned lane) {
    Box point = lane_box(step, spot, lane);
    return access_address(step->scene, element, &point);
}

static void prefetch_ahead(const Step *step, const Term *element, Spot spot, unsigned lanes) {
    const Plan *plan = step->scene->plan;
    int64_t bytes = element->array->bytes;
    if (!step->prefetches || lanes == 1 || !(element->dims & DIM(plan->stream)) ||
        spot_along(spot, step->vector) * bytes * lanes % LINE_BYTES)
        return;
    Box point = lane_box(step, spot, 0);
    int64_t ahead =
        plan->layout.lines_ahead * (step->vector == plan->stream ? LINE_BYTES / bytes : 1);
    point.of[plan->stream] = span_point(index_plus(point.of[plan->stream].low, ahead));
    access_prefetch(step->scene->code, access_address(step->scene, element, &point), false);
}

/* Returns it, to be filled in, if rows could replace it; otherwise NULL. */
static Transfer *note(const Step *step, const Term *element, Spot spot, bool is_store,
                      bool goes_by_lane) {
    if (!step->transfers || !element->array->base || !(goes_by_lane || element->array->is_written))
        return NULL;
    g_array_append_vals(step->transfers, &(Transfer){lanes_name(step, element, spot), is_store}, 1);
    return goes_by_lane ? &g_array_index(step->transfers, Transfer, step->transfers->len - 1)
                        : NULL;
}

LLVMValueRef access_load(const Step *step, const Term *element, Spot spot, LLVMValueRef mask) {
    const Scene *scene = step->scene;
    const Code *code = scene->code;
    unsigned lanes = step_lanes(step, element->dims);
    int64_t direction = lanes == 1 ? 1 : direction_of(step, element);
    Transfer *transfer = note(step, element, spot, false, !direction && truth_is(mask, true));
    if (direction)
        prefetch_ahead(step, element, spot, lanes);
    if (direction > 0)
        return load_row(scene, element->array, lanes, lane_address(step, element, spot, 0), mask);
    if (direction < 0) {
        mask = reverse(code, mask);
        return reverse(code, load_row(scene, element->array, lanes,
                                      lane_address(step, element, spot, lanes - 1), mask));
    }
    LLVMValueRef value = LLVMGetPoison(type_of(element->type, lanes));
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef pointer = lane_address(step, element, spot, lane);
        LLVMValueRef one = load_row(scene, element->array, 1, pointer, lane_of(code, mask, lane));
        value = LLVMBuildInsertElement(code->builder, value, one,
                                       index_value(code, index_constant(lane)), "");
        if (transfer) {
            transfer->pointers[lane] = pointer;
            transfer->value = value;
        }
    }
    return value;
}

static void store_row(const Scene *scene, const Array *array, LLVMValueRef value,
                      LLVMValueRef pointer, LLVMValueRef mask);

/* Masked stores are slow on some processors, so a known mask becomes runs of plain ones. */
static void store_runs(const Scene *scene, const Array *array, LLVMValueRef value,
                       LLVMValueRef pointer, LLVMValueRef mask) {
    const Code *code = scene->code;
    unsigned lanes = value_lanes(value);
    g_autofree unsigned *picks = g_new(unsigned, lanes);
    for (unsigned first = 0, length; first < lanes; first += MAX(length, 1)) {
        for (length = 0;
             first + length < lanes && truth_is(lane_of(code, mask, first + length), true);
             length++)
            picks[length] = first + length;
        length = length ? 1U << (g_bit_storage(length) - 1) : 0;
        LLVMValueRef run = length > 1 ? value_shuffle(code, value, NULL, picks, length)
                                      : lane_of(code, value, first);
        store_row(scene, array, run, code_offset(code, array->type, pointer, index_constant(first)),
                  truth_constant(code, length));
    }
}

static void store_row(const Scene *scene, const Array *array, LLVMValueRef value,
                      LLVMValueRef pointer, LLVMValueRef mask) {
    const Code *code = scene->code;
    if (truth_is(mask, false))
        return;
    if (value_lanes(mask) == 1)
        aligned(
            LLVMBuildStore(code->builder, value, value_select(code, mask, pointer, scene->sink)),
            array->alignment);
    else if (LLVMIsConstant(mask))
        store_runs(scene, array, value, pointer, mask);
    else
        aligned_call(code_intrinsic(code, intrinsic_named("llvm.masked.store"),
                                    TYPES(LLVMTypeOf(value), LLVMTypeOf(pointer)),
                                    VALUES(value, pointer, mask)),
                     2, array->alignment);
}

void access_store(const Step *step, const Term *element, Spot spot, LLVMValueRef value,
                  LLVMValueRef mask) {
    const Code *code = step->scene->code;
    unsigned lanes = step_lanes(step, element->dims);
    int64_t direction = lanes == 1 ? 1 : direction_of(step, element);
    Transfer *transfer = note(step, element, spot, true, !direction && truth_is(mask, true));
    value = value_spread(code, value, lanes);
    if (direction < 0) {
        value = reverse(code, value);
        mask = reverse(code, mask);
    }
    if (direction)
        store_row(step->scene, element->array, value,
                  lane_address(step, element, spot, direction > 0 ? 0 : lanes - 1), mask);
    for (unsigned lane = 0; !direction && lane < lanes; lane++) {
        LLVMValueRef pointer = lane_address(step, element, spot, lane),
                     one = lane_of(code, value, lane);
        store_row(step->scene, element->array, one, pointer, lane_of(code, mask, lane));
        if (transfer) {
            transfer->pointers[lane] = pointer;
            transfer->stores[lane] = LLVMGetLastInstruction(LLVMGetInsertBlock(code->builder));
            transfer->value = value;
        }
    }
}

static unsigned lane_bytes(const Code *code, LLVMTypeRef type) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(code->builder)));
    return LLVMABIAlignmentOfType(
        LLVMGetModuleDataLayout(module),
        LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
}

LLVMValueRef access_load_plain(const Code *code, LLVMTypeRef type, unsigned lanes,
                               LLVMValueRef pointer) {
    return aligned(LLVMBuildLoad2(code->builder, type_of(type, lanes), pointer, ""),
                   lane_bytes(code, type));
}

void access_store_plain(const Code *code, LLVMValueRef value, LLVMValueRef pointer) {
    aligned(LLVMBuildStore(code->builder, value, pointer), lane_bytes(code, LLVMTypeOf(value)));
}

void access_prefetch(const Code *code, LLVMValueRef pointer, bool is_written) {
    enum { NEAREST_CACHE = 3, DATA = 1 };
    LLVMTypeRef integer = LLVMInt32TypeInContext(code->context);
    code_intrinsic(code, intrinsic_named("llvm.prefetch"), TYPES(LLVMTypeOf(pointer)),
                   VALUES(pointer, LLVMConstInt(integer, is_written, false),
                          LLVMConstInt(integer, NEAREST_CACHE, false),
                          LLVMConstInt(integer, DATA, false)));
}
