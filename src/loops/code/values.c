/* Each operation keeps its floating-point flags. Integer operations lose their promises not to
 * wrap, which a new order could break. */
#include "loops/code/values.h"

#include "loops/code/access.h"
#include "loops/code/held.h"

static LLVMValueRef value_of(const Evaluation *evaluation, const Term *term, Spot spot,
                             bool is_implied);

Index panel_offset(const Scene *scene, const Panel *panel, Index count, int64_t across) {
    const Pack *pack = panel->shelf->pack;
    Index along = index_add(scene->code, count, -1, panel->origin);
    return pack->is_lengthwise ? index_plus(along, across * panel->shelf->row)
                               : index_add(scene->code, index_constant(across),
                                           plan_extent(scene->plan, pack->dim), along);
}

static LLVMValueRef read_panel(const Step *step, const Panel *panel, Spot spot) {
    const Code *code = step->scene->code;
    const Plan *plan = step->scene->plan;
    const Pack *pack = panel->shelf->pack;
    unsigned lanes = step_lanes(step, DIM(pack->dim));
    Index count = step->box.of[plan->stream].low;
    int64_t across = (int64_t)spot_along(spot, pack->dim) * lanes;
    if (step->prefetches && lanes > 1 && across * pack->bytes % LINE_BYTES == 0)
        access_prefetch(
            code,
            code_offset(code, pack->operand->type, panel->pointer,
                        panel_offset(step->scene, panel,
                                     index_plus(count, plan->layout.lines_ahead), across)),
            false);
    return access_load_plain(code, pack->operand->type, lanes,
                             code_offset(code, pack->operand->type, panel->pointer,
                                         panel_offset(step->scene, panel, count, across)));
}

/* The library's own sets errno for a negative number, so it is called with one if there is any. */
static LLVMValueRef take_root(const Evaluation *evaluation, const Term *term,
                              LLVMValueRef operand) {
    const Code *code = evaluation->step->scene->code;
    LLVMValueRef is_negative =
        truth_and(code, evaluation->mask,
                  LLVMBuildFreeze(code->builder,
                                  LLVMBuildFCmp(code->builder, LLVMRealOLT, operand,
                                                LLVMConstNull(LLVMTypeOf(operand)), ""),
                                  ""));
    if (value_lanes(is_negative) > 1)
        is_negative = code_intrinsic(code, intrinsic_named("llvm.vector.reduce.or"),
                                     TYPES(LLVMTypeOf(is_negative)), VALUES(is_negative));
    WHEN (code, is_negative)
        LLVMBuildCall2(code->builder, LLVMFunctionType(term->type, TYPES(term->type), 1, false),
                       term->operation.root, VALUES(LLVMConstReal(term->type, -1)), 1, "");
    return code_intrinsic(code, intrinsic_named("llvm.sqrt"), TYPES(LLVMTypeOf(operand)),
                          VALUES(operand));
}

static LLVMValueRef build_operation(const Evaluation *evaluation, const Term *term,
                                    LLVMValueRef *operands, unsigned lanes) {
    const Code *code = evaluation->step->scene->code;
    LLVMBuilderRef builder = code->builder;
    Operation operation = term->operation;
    switch (operation.opcode) {
    case LLVMCall:
        if (operation.detail == intrinsic_named("llvm.abs"))
            operands[1] = truth_constant(code, false);
        return operation.root ? take_root(evaluation, term, operands[0])
                              : code_intrinsic(code, operation.detail,
                                               TYPES(LLVMTypeOf(operands[0])), operands);
    case LLVMSelect:
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    case LLVMICmp:
        return LLVMBuildICmp(builder, operation.detail, operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, operation.detail, operands[0], operands[1], "");
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, operands[0], "");
    default:
        return term->count == 2
                   ? LLVMBuildBinOp(builder, operation.opcode, operands[0], operands[1], "")
                   : LLVMBuildCast(builder, operation.opcode, operands[0],
                                   lanes > 1 ? LLVMVectorType(term->type, lanes) : term->type, "");
    }
}

static LLVMValueRef operate(const Evaluation *evaluation, const Term *term, Spot spot,
                            bool is_implied) {
    const Code *code = evaluation->step->scene->code;
    LLVMValueRef operands[G_N_ELEMENTS(term->operands) + 1] = {};
    unsigned lanes = 1;
    for (unsigned i = 0; i < term->count; i++) {
        operands[i] = value_of(evaluation, term->operands[i], spot, is_implied);
        lanes = MAX(lanes, value_lanes(operands[i]));
    }
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = value_spread(code, operands[i], lanes);
    LLVMValueRef result = build_operation(evaluation, term, operands, lanes);
    if (LLVMIsAInstruction(result) && LLVMCanValueUseFastMathFlags(result))
        LLVMSetFastMathFlags(result, term->operation.flags);
    return result;
}

static LLVMValueRef choose(const Evaluation *evaluation, const Term *term, Spot spot,
                           bool is_implied) {
    const Step *step = evaluation->step;
    if (step->arm == term->operands[0] || step->arm == term->operands[1])
        return value_of(evaluation, step->arm, spot, is_implied);
    LLVMValueRef condition = step_mask(step, spot, term->valid, 0, false);
    LLVMValueRef yes =
        truth_is(condition, false) ? NULL : value_of(evaluation, term->operands[0], spot, false);
    LLVMValueRef no =
        truth_is(condition, true) ? NULL : value_of(evaluation, term->operands[1], spot, false);
    return value_select(step->scene->code, condition, yes, no);
}

static LLVMValueRef compute(const Evaluation *evaluation, const Term *term, Spot spot,
                            bool is_implied) {
    const Step *step = evaluation->step;
    const Panel *panel = step->panels ? g_hash_table_lookup(step->panels, term) : NULL;
    if (panel)
        return read_panel(step, panel, spot);
    switch (term->kind) {
    case TERM_CONSTANT:
        return term->constant;
    case TERM_INPUT:
        return step->scene->inputs[term->input->number];
    case TERM_COUNT:
        return step_count_lanes(step, spot, term->subscripts->of, term->type);
    case TERM_ELEMENT:
        if (term->has_accumulator)
            return evaluation->accumulator;
        return held_load(step, term, spot,
                         access_is_padded(step->scene, term)
                             ? truth_constant(step->scene->code, true)
                             : step_mask(step, spot, term->valid, term->dims, is_implied));
    case TERM_CASES:
        return choose(evaluation, term, spot, is_implied);
    default:
        return operate(evaluation, term, spot, is_implied);
    }
}

static LLVMValueRef value_of(const Evaluation *evaluation, const Term *term, Spot spot,
                             bool is_implied) {
    if (term->has_accumulator || term_has_root(term))
        return compute(evaluation, term, spot, is_implied);
    void *key =
        GSIZE_TO_POINTER(hash_number(GPOINTER_TO_SIZE(term), spot_within(spot, term->dims)));
    LLVMValueRef value =
        evaluation->step->steady ? g_hash_table_lookup(evaluation->step->steady, key) : NULL;
    value = value ? value : g_hash_table_lookup(evaluation->known, key);
    if (!value)
        g_hash_table_insert(evaluation->known, key,
                            value = compute(evaluation, term, spot, is_implied));
    return value;
}

LLVMValueRef evaluate(const Evaluation *evaluation, const Term *term, Spot spot) {
    return value_of(evaluation, term, spot, true);
}
