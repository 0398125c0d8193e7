/* A panel is filled only as far as a tile is about to read it. So an operand that the nest itself
 * is still computing, as in a triangular solve, can be packed too, and it is in the nearest cache
 * when it is first used. */
#include "loops/code/packing.h"

#include "loops/code/access.h"
#include "loops/code/rows.h"
#include "loops/code/values.h"

typedef struct {
    const Scene *scene;
    const Pack *pack;
    Panel panel;
    const Box *tile;
} Filling;

void packing_reset(const Scene *scene, Shelf *shelf, const Box *box) {
    const Code *code = scene->code;
    shelf->origin = box->of[shelf->pack->dim].low;
    COUNTING (panel, code, {index_constant(0), index_plus(shelf->count, -1)}, index_constant(1)) {
        LLVMTypeRef marks = LLVMVectorType(LLVMInt64TypeInContext(code->context), 2);
        access_store_plain(code, LLVMConstNull(marks),
                           code_offset(code, marks, shelf->marks, panel.at));
    }
}

static void put(const Filling *filling, LLVMValueRef value, Index count, int64_t across) {
    const Code *code = filling->scene->code;
    access_store_plain(code, value,
                       code_offset(code, filling->pack->operand->type, filling->panel.pointer,
                                   panel_offset(filling->scene, &filling->panel, count, across)));
}

/* With the panel's side in so many registers, and the vector along `dim`. */
static Step step_over(const Filling *filling, Index count, unsigned dim, unsigned lanes,
                      const Term *arm) {
    const Plan *plan = filling->scene->plan;
    Step step = step_of_tile(filling->scene, filling->tile);
    step.vector = lanes > 1 ? dim : NO_DIM;
    step.lanes = lanes;
    step.descends &= dim == plan->layout.vector;
    step.counts[filling->pack->dim] =
        plan_extent(plan, filling->pack->dim) / step_lanes(&step, DIM(filling->pack->dim));
    step.knows_stream = true;
    step.knows_frame = arm != NULL;
    step.arm = arm;
    return step_at_count(step, count, 1);
}

static void copy_registers(const Filling *filling, const Step *step) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    unsigned dim = filling->pack->dim;
    FOR_EACH_SPOT (spot, step, DIM(dim))
        put(filling,
            value_spread(filling->scene->code,
                         evaluate(&(Evaluation){step, known}, filling->pack->operand, spot),
                         step->lanes),
            step->box.of[filling->scene->plan->stream].low,
            (int64_t)spot_along(spot, dim) * step_lanes(step, DIM(dim)));
}

/* `arm` is NULL unless all of it is known to be there. */
static void copy_across(const Filling *filling, Index first, unsigned count, const Term *arm) {
    const Plan *plan = filling->scene->plan;
    const Pack *pack = filling->pack;
    unsigned lanes = pack->is_lengthwise                ? 1
                     : pack->dim == plan->layout.vector ? plan->layout.lanes
                                                        : plan_extent(plan, pack->dim);
    Step step = step_over(filling, first, pack->dim, lanes, arm);
    WITH_ROWS (noting, &step) {
        for (unsigned i = 0; i < count; i++) {
            Step one = step_at_count(noting, index_plus(first, i), 1);
            copy_registers(filling, &one);
        }
    }
}

static void copy_block(const Filling *filling, Index first, unsigned count, const Term *arm) {
    Step along = step_over(filling, first, filling->scene->plan->stream, count, arm);
    if (filling->pack->is_lengthwise)
        copy_registers(filling, &along);
    else
        copy_across(filling, first, count, arm);
}

/* Whether all that the term reads with this arm, other than under further cases, is there. */
static LLVMValueRef is_whole(const Code *code, const Box *box, const Term *term, const Term *arm) {
    if (term->kind == TERM_ELEMENT)
        return box_satisfies(code, box, term->valid);
    LLVMValueRef all = truth_constant(code, true);
    for (unsigned i = 0; i < term->count; i++)
        if (term->kind != TERM_CASES || term->operands[i] == arm)
            all = truth_and(code, all, is_whole(code, box, term->operands[i], arm));
    return all;
}

static LLVMValueRef takes_arm(const Code *code, const Box *box, const Term *cases, unsigned side) {
    if (side == 0)
        return box_satisfies(code, box, cases->valid);
    LLVMValueRef none = truth_constant(code, true);
    for (unsigned i = 0; i < cases->valid.count; i++)
        none = truth_and(code, none,
                         truth_not(code, box_may_meet(code, box, cases->valid.regions[i])));
    return none;
}

static void try_block(const Filling *filling, Walk *walk, Index last, unsigned count) {
    const Code *code = filling->scene->code;
    const Term *operand = filling->pack->operand;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    term_collect(operand, TERM_CASES, all);
    const Term *cases = all->len ? all->pdata[0] : NULL;
    Box block = *filling->tile;
    block.of[filling->scene->plan->stream] = span_from(walk->at, count);
    for (unsigned side = 0; side < (cases ? 2U : 1U); side++) {
        const Term *arm = cases ? cases->operands[side] : operand;
        LLVMBasicBlockRef otherwise = code_block(code);
        code_require(code, index_at_least(code, last, index_plus(walk->at, count - 1)), otherwise);
        code_require(code, is_whole(code, &block, operand, arm), otherwise);
        if (cases)
            code_require(code, takes_arm(code, &block, cases, side), otherwise);
        copy_block(filling, walk->at, count, arm);
        walk_continue(walk, index_plus(walk->at, count), otherwise);
    }
}

/* What the nest is still computing comes a tile's side at a time, so it has short blocks too. */
static void copy(const Filling *filling, Span span) {
    unsigned lanes = filling->scene->plan->layout.lanes;
    unsigned least = filling->pack->operand->history & READ_SEES_WRITES ? MIN(lanes, 2) : lanes;
    Walk walk = walk_begin(filling->scene->code, span);
    for (unsigned count = lanes; count >= least; count /= 2)
        try_block(filling, &walk, span.high, count);
    copy_across(filling, walk.at, 1, NULL);
    walk_continue(&walk, index_plus(walk.at, 1), NULL);
}

/* Lanes that this tile leaves to others may not have their values yet. */
static LLVMValueRef is_lasting(const Filling *filling, const Phase *phase) {
    const Plan *plan = filling->scene->plan;
    Region shared = {};
    FOR_EACH_BOUND (bound, phase->core->region)
        if ((filling->pack->operand->history & READ_SEES_WRITES) && !bound->of[plan->stream] &&
            bound->of[filling->pack->dim] && (affine_dims(bound) & ~filling->pack->operand->dims))
            shared = region_add(plan->model->realm, shared, *bound);
    return box_is_inside(filling->scene->code, filling->tile, shared);
}

Panel packing_fill(const Scene *scene, const Shelf *shelf, const Phase *phase, const Box *tile,
                   Span span) {
    const Code *code = scene->code;
    const Pack *pack = shelf->pack;
    LLVMTypeRef word = LLVMInt64TypeInContext(code->context);
    Index number =
        index_divide(code,
                     index_max(code, index_add(code, tile->of[pack->dim].low, -1, shelf->origin),
                               index_constant(0)),
                     index_constant(plan_extent(scene->plan, pack->dim)));
    Filling filling = {scene,
                       pack,
                       {shelf,
                        code_offset(code, pack->operand->type, shelf->panels,
                                    index_multiply(code, number, shelf->length)),
                        tile->of[scene->plan->stream].low},
                       tile};
    LLVMValueRef marks[2];
    Index ends[2];
    for (unsigned i = 0; i < 2; i++) {
        marks[i] =
            code_offset(code, word, shelf->marks, index_add(code, index_constant(i), 2, number));
        ends[i] =
            index_add(code, filling.panel.origin, 1,
                      index_of(LLVMBuildLoad2(code->builder, word, marks[i], ""), 0, INDEX_FAR));
    }
    LLVMValueRef starts_inside = index_at_least(code, span.low, ends[0]);
    LLVMValueRef ends_outside = index_at_least(code, span.high, ends[1]);
    WHEN (code, truth_or(code, ends_outside, truth_not(code, starts_inside))) {
        LLVMValueRef extends =
            truth_and(code, starts_inside, index_at_least(code, ends[1], span.low));
        copy(&filling, (Span){index_select(code, extends, ends[1], span.low), span.high});
        Index filled[] = {index_select(code, extends, ends[0], span.low), index_plus(span.high, 1)};
        LLVMValueRef lasts = is_lasting(&filling, phase);
        for (unsigned i = 0; i < 2; i++)
            LLVMBuildStore(
                code->builder,
                index_value(code, index_add(code, index_select(code, lasts, filled[i], ends[i]), -1,
                                            filling.panel.origin)),
                marks[i]);
    }
    return filling.panel;
}
