/* Registers, lanes and masks. */
#include "loops/code/step.h"

#include <stdlib.h>

enum { WIDE_LANE_BYTES = 8 };

Step step_of_tile(const Scene *scene, const Box *box) {
    const Plan *plan = scene->plan;
    Step step = {scene, *box, .vector = plan->layout.vector, .lanes = plan->layout.lanes,
                 .descends = plan->descends};
    memcpy(step.counts, plan->layout.counts, sizeof step.counts);
    step.counts[plan->stream] = 1;
    return step;
}

Step step_at_count(Step step, Index count, unsigned vectors) {
    unsigned stream = step.scene->plan->stream;
    step.counts[stream] = MAX(vectors, 1);
    if (step.vector == stream && !vectors) {
        step.vector = NO_DIM;
        step.lanes = 1;
    }
    step.box.of[stream] =
        span_from(count, (int64_t)step.counts[stream] * step_lanes(&step, DIM(stream)));
    return step;
}

Step step_for_chore(Step step, const Chore *chore) {
    FOR_EACH_DIM (dim, chore->settled) {
        step.box.of[MOST_DEPTH + dim] = span_point(step.box.of[dim].low);
        step.box.of[dim].low = step.box.of[dim].high;
        step.counts[dim] = 1;
    }
    if (chore->settled & DIM(step.vector)) {
        step.vector = NO_DIM;
        step.lanes = 1;
    }
    return step;
}

static bool advance(const Step *step, Dims dims, unsigned dim, Spot *spot) {
    if (!(dims & dims_below(MOST_DEPTH) & DIM(dim)))
        return false;
    bool has_more = spot_along(*spot, dim) + 1 < step->counts[dim];
    *spot = has_more ? *spot + ((Spot)1 << CHAR_BIT * dim) : spot_within(*spot, ~DIM(dim));
    return has_more;
}

bool spot_next(const Step *step, Dims dims, Spot *spot) {
    const Plan *plan = step->scene->plan;
    bool has_more = advance(step, dims, step->vector, spot);
    for (unsigned i = plan->order_count; !has_more && i-- > 0;)
        has_more = advance(step, dims & ~DIM(step->vector), plan->order[i], spot);
    return has_more;
}

Spot spot_within(Spot spot, Dims dims) {
    FOR_EACH_DIM (dim, ~dims)
        spot &= ~((Spot)UINT8_MAX << CHAR_BIT * dim);
    return spot;
}

unsigned step_lanes(const Step *step, Dims dims) {
    return step->vector != NO_DIM && (dims & DIM(step->vector)) ? step->lanes : 1;
}

Box spot_box(const Step *step, Spot spot) {
    Box box = step->box;
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++) {
        int64_t lanes = step_lanes(step, DIM(dim));
        box.of[dim] = span_from(index_plus(box.of[dim].low, spot_along(spot, dim) * lanes), lanes);
    }
    return box;
}

Box lane_box(const Step *step, Spot spot, unsigned lane) {
    Box box = spot_box(step, spot);
    if (step->vector != NO_DIM)
        box.of[step->vector] = span_point(
            index_plus(box.of[step->vector].low, step->descends ? step->lanes - 1 - lane : lane));
    return box;
}

/* From one lane to the next. */
static int64_t slope_of(const Step *step, const Affine *form) {
    return step->vector == NO_DIM ? 0
           : step->descends       ? -form->of[step->vector]
                                  : form->of[step->vector];
}

static LLVMValueRef ramp(const Step *step, LLVMTypeRef type, int64_t slope) {
    g_autofree LLVMValueRef *numbers = g_new(LLVMValueRef, step->lanes);
    for (unsigned lane = 0; lane < step->lanes; lane++)
        numbers[lane] =
            LLVMConstTrunc(index_value(step->scene->code, index_constant(lane * slope)), type);
    return LLVMConstVector(numbers, step->lanes);
}

LLVMValueRef step_count_lanes(const Step *step, Spot spot, const Affine *form, LLVMTypeRef type) {
    const Code *code = step->scene->code;
    Box first = lane_box(step, spot, 0);
    LLVMValueRef value = LLVMBuildIntCast2(
        code->builder, index_value(code, box_least(code, &first, form)), type, true, "");
    if (!slope_of(step, form))
        return value;
    value = value_spread(code, value, step->lanes);
    return LLVMBuildAdd(code->builder, value, ramp(step, type, slope_of(step, form)), "");
}

/* Where first + lane * slope is not negative. The comparison is as wide as the data, which saves
 * converting its result. */
static LLVMValueRef lanes_from(const Step *step, Index first, int64_t slope) {
    const Code *code = step->scene->code;
    int64_t reach = slope * (step->lanes - 1);
    LLVMValueRef all = index_at_least(code, index_plus(first, MIN(reach, 0)), index_constant(0));
    if (!slope || truth_is(all, true) ||
        truth_is(index_at_least(code, index_plus(first, MAX(reach, 0)), index_constant(0)), false))
        return all;
    const Band *band = step->scene->plan->band;
    bool is_wide =
        band->members[band->principal].statement->target->array->bytes == WIDE_LANE_BYTES ||
        llabs(reach) > G_MAXINT16;
    LLVMTypeRef type = (is_wide ? LLVMInt64TypeInContext : LLVMInt32TypeInContext)(code->context);
    if (!is_wide)
        first = index_max(code, index_min(code, first, index_constant(G_MAXINT32)),
                          index_constant(G_MININT32));
    LLVMValueRef value = value_spread(
        code, LLVMBuildIntCast2(code->builder, index_value(code, first), type, true, ""),
        step->lanes);
    return truth_tidy(
        code, LLVMBuildICmp(code->builder, LLVMIntSGE, value, ramp(step, type, -slope), ""));
}

LLVMValueRef step_mask(const Step *step, Spot spot, Condition condition, Dims dims,
                       bool is_implied) {
    const Code *code = step->scene->code;
    unsigned stream = step->scene->plan->stream;
    Box first = lane_box(step, spot, 0);
    LLVMValueRef any = truth_constant(code, false);
    for (unsigned i = 0; i < condition.count; i++) {
        LLVMValueRef all = truth_constant(code, true);
        FOR_EACH_BOUND (bound, condition.regions[i])
            if (!is_implied || condition.count > 1 ||
                !(bound->of[stream] ? step->knows_stream : step->knows_frame) ||
                (!step->limit && box_knows(code, &first, bound)))
                all = truth_and(
                    code, all,
                    lanes_from(step, box_least(code, &first, bound), slope_of(step, bound)));
        any = truth_or(code, any, all);
    }
    if (!step->limit || !(dims & DIM(stream)))
        return any;
    return truth_and(code, any,
                     lanes_from(step, index_add(code, *step->limit, -1, first.of[stream].low),
                                step->descends ? 1 : -1));
}

Region region_part(const Plan *plan, Region region, bool of_stream) {
    Region part = {};
    FOR_EACH_BOUND (bound, region)
        if ((bound->of[plan->stream] != 0) == of_stream)
            part = region_add(plan->model->realm, part, *bound);
    return part;
}
