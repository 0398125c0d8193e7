/* A cell is a register of the target. Where the lanes of a vector would all add to one element,
 * each has a partial sum of its own. */
#include "loops/code/update.h"

#include "loops/code/access.h"
#include "loops/code/held.h"
#include "loops/code/values.h"

static const Dims ALL_DIMS = DIM(MOST_DEPTH) - 1;

static bool has_partial_sums(const Step *step, const Chore *chore) {
    return step_lanes(step, ALL_DIMS) > step_lanes(step, chore->target->dims);
}

static Dims cell_dims(const Step *step, const Chore *chore) {
    return chore->target->dims | (has_partial_sums(step, chore) ? DIM(step->vector) : 0);
}

bool update_shares_cells(const Step *step, const Chore *chore) {
    bool shares = has_partial_sums(step, chore);
    FOR_EACH_DIM (dim, ~chore->target->dims)
        shares |= step->counts[dim] > 1;
    return shares;
}

static LLVMValueRef mask_of(const Step *step, Region region, Spot spot) {
    return step_mask(step, spot, (Condition){1, &region}, ALL_DIMS, true);
}

/* Where any iteration that shares the cell runs. */
static LLVMValueRef cell_mask(const Step *step, Region region, Dims dims, Spot cell) {
    LLVMValueRef any = truth_constant(step->scene->code, false);
    FOR_EACH_SPOT (rest, step, ~dims)
        any = truth_or(step->scene->code, any, mask_of(step, region, cell | rest));
    return any;
}

/* Whether every lane may be read, and written with what it holds. */
static bool has_room(const Step *step, const Chore *chore, Spot cell) {
    Box box = spot_box(step, cell);
    return access_is_padded(step->scene, chore->target) ||
           (chore->room && (step->knows_room ||
                            truth_is(box_is_inside(step->scene->code, &box, *chore->room), true)));
}

static LLVMValueRef load_cell(const Step *step, const Chore *chore, Spot cell, LLVMValueRef mask) {
    return held_load(step, chore->target, cell,
                     has_room(step, chore, cell) ? truth_constant(step->scene->code, true) : mask);
}

static LLVMValueRef bits_of(const Step *step, const Array *array, LLVMValueRef value) {
    LLVMTypeRef type =
        LLVMIntTypeInContext(step->scene->code->context, CHAR_BIT * (unsigned)array->bytes);
    LLVMBuilderRef builder = step->scene->code->builder;
    return LLVMBuildBitCast(
        builder, LLVMBuildFreeze(builder, value, ""),
        value_lanes(value) > 1 ? LLVMVectorType(type, value_lanes(value)) : type, "");
}

/* Or the back end would turn the blend into the masked store that it is there to avoid. */
static LLVMValueRef disguise(const Code *code, const Array *array, LLVMValueRef value) {
    if (value_lanes(value) == 1 || array->bytes < (int64_t)sizeof(float))
        return value;
    LLVMTypeRef reals =
        LLVMVectorType((array->bytes == sizeof(float) ? LLVMFloatTypeInContext
                                                      : LLVMDoubleTypeInContext)(code->context),
                       value_lanes(value));
    LLVMValueRef fenced =
        code_intrinsic(code, intrinsic_named("llvm.arithmetic.fence"), TYPES(reals),
                       VALUES(LLVMBuildBitCast(code->builder, value, reals, "")));
    return LLVMBuildBitCast(code->builder, fenced, LLVMTypeOf(value), "");
}

/* `old` may be NULL. */
static void store_cell(const Step *step, const Chore *chore, Spot cell, LLVMValueRef value,
                       LLVMValueRef old, LLVMValueRef mask) {
    const Code *code = step->scene->code;
    const Array *array = chore->target->array;
    bool blends = !LLVMIsAConstantInt(mask) && has_room(step, chore, cell);
    if (truth_is(mask, false))
        return;
    if (blends || array->is_spared)
        old = old ? old : load_cell(step, chore, cell, mask);
    if (blends) {
        held_store(step, chore->target, cell,
                   value_select(code, mask, value,
                                LLVMIsConstant(mask) ? old : disguise(code, array, old)),
                   truth_constant(code, true));
        return;
    }
    if (array->is_spared) {
        LLVMValueRef ours = bits_of(step, array, value_spread(code, value, value_lanes(old)));
        mask =
            truth_and(code, mask,
                      LLVMBuildICmp(code->builder, LLVMIntNE, ours, bits_of(step, array, old), ""));
    }
    held_store(step, chore->target, cell, value, mask);
}

static LLVMTypeRef cell_type(const Step *step, const Chore *chore) {
    unsigned lanes = step_lanes(step, ALL_DIMS);
    return lanes > 1 ? LLVMVectorType(chore->target->type, lanes) : chore->target->type;
}

/* Chores with the same target share it. */
static LLVMValueRef slot_of(const Step *step, const Chore *chore, Spot cell) {
    const Term *target = chore->target;
    void *key =
        GSIZE_TO_POINTER(hash_bytes(hash_number(target->array->number, cell), target->subscripts,
                                    target->array->rank * sizeof(Affine)));
    if (!g_hash_table_contains(step->cells, key))
        g_hash_table_insert(step->cells, key, code_slot(step->scene->code, cell_type(step, chore)));
    return g_hash_table_lookup(step->cells, key);
}

static LLVMValueRef read_slot(const Step *step, const Chore *chore, Spot cell) {
    return LLVMBuildLoad2(step->scene->code->builder, cell_type(step, chore),
                          slot_of(step, chore, cell), "");
}

typedef struct {
    Spot spot;
    LLVMValueRef mask, old, value;
} Cell;

static Cell *find_cell(GArray *cells, Spot spot) {
    for (unsigned i = 0; i < cells->len; i++)
        if (g_array_index(cells, Cell, i).spot == spot)
            return &g_array_index(cells, Cell, i);
    g_array_append_vals(cells, &(Cell){spot}, 1);
    return &g_array_index(cells, Cell, cells->len - 1);
}

void update_run(const Step *step, const Chore *chore) {
    const Code *code = step->scene->code;
    bool is_promoted = step->cells && chore->is_promoted, shares = update_shares_cells(step, chore);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH_SPOT (spot, step, ALL_DIMS) {
        LLVMValueRef mask = mask_of(step, chore->region, spot);
        if (truth_is(mask, false))
            continue;
        Cell *cell = find_cell(cells, spot_within(spot, cell_dims(step, chore)));
        if (!cell->mask) {
            cell->mask =
                shares ? cell_mask(step, chore->region, cell_dims(step, chore), cell->spot) : mask;
            if (chore->value->has_accumulator || shares)
                cell->value = cell->old = is_promoted
                                              ? read_slot(step, chore, cell->spot)
                                              : load_cell(step, chore, cell->spot, cell->mask);
        }
        LLVMValueRef value =
            evaluate(&(Evaluation){step, known, cell->value, mask}, chore->value, spot);
        cell->value = shares ? value_select(code, mask, value, cell->value) : value;
        if (!shares && !is_promoted)
            store_cell(step, chore, cell->spot, value, cell->old, mask);
    }
    for (const Cell *cell = (const Cell *)cells->data;
         cells->len && cell < (const Cell *)cells->data + cells->len; cell++) {
        if (is_promoted) {
            LLVMValueRef lanes = value_spread(code, cell->value, step_lanes(step, ALL_DIMS));
            LLVMBuildStore(code->builder, lanes, slot_of(step, chore, cell->spot));
        } else if (shares)
            store_cell(step, chore, cell->spot, cell->value, cell->old, cell->mask);
    }
}

static bool is_real(const Chore *chore) {
    return LLVMGetTypeKind(chore->target->type) != LLVMIntegerTypeKind;
}

/* What adds nothing, even to a negative zero. */
static LLVMValueRef nothing(const Chore *chore) {
    return is_real(chore) ? LLVMConstReal(chore->target->type, -0.0)
                          : LLVMConstNull(chore->target->type);
}

static LLVMValueRef frame_mask(const Step *step, const Chore *chore, Spot cell) {
    return cell_mask(step, region_part(step->scene->plan, chore->region, false),
                     chore->target->dims, cell);
}

void update_open_cells(const Step *step, const Chore *chore) {
    const Code *code = step->scene->code;
    FOR_EACH_SPOT (cell, step, cell_dims(step, chore)) {
        LLVMValueRef value = has_partial_sums(step, chore)
                                 ? value_spread(code, nothing(chore), step->lanes)
                                 : load_cell(step, chore, cell, frame_mask(step, chore, cell));
        LLVMBuildStore(code->builder, value, slot_of(step, chore, cell));
    }
}

static LLVMValueRef add(const Step *step, const Chore *chore, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildBinOp(step->scene->code->builder, is_real(chore) ? LLVMFAdd : LLVMAdd, a, b,
                          "");
}

static LLVMValueRef sum_lanes(const Step *step, const Chore *chore, Spot cell, LLVMValueRef start) {
    const Code *code = step->scene->code;
    LLVMValueRef sum = NULL;
    FOR_EACH_SPOT (part, step, DIM(step->vector))
        sum = sum ? add(step, chore, sum, read_slot(step, chore, cell | part))
                  : read_slot(step, chore, cell | part);
    sum = is_real(chore)
              ? code_intrinsic(code, intrinsic_named("llvm.vector.reduce.fadd"),
                               TYPES(cell_type(step, chore)), VALUES(nothing(chore), sum))
              : code_intrinsic(code, intrinsic_named("llvm.vector.reduce.add"),
                               TYPES(cell_type(step, chore)), VALUES(sum));
    if (is_real(chore))
        LLVMSetFastMathFlags(sum, LLVMFastMathAllowReassoc);
    return add(step, chore, start, sum);
}

void update_close_cells(const Step *step, const Chore *chore) {
    FOR_EACH_SPOT (cell, step, chore->target->dims) {
        LLVMValueRef mask = frame_mask(step, chore, cell);
        LLVMValueRef old =
            has_partial_sums(step, chore) ? load_cell(step, chore, cell, mask) : NULL;
        store_cell(step, chore, cell,
                   old ? sum_lanes(step, chore, cell, old) : read_slot(step, chore, cell), old,
                   mask);
    }
}
