/* Off the clean part of the stream, a tile takes one step at a time. Where it crosses a diagonal of
 * the domain those steps are unrolled, so that their masks are constants. */
#include "loops/code/tile.h"

#include "loops/code/access.h"
#include "loops/code/clean.h"
#include "loops/code/held.h"
#include "loops/code/rows.h"
#include "loops/code/update.h"

/* Iterations along a diagonal that are worth unrolling, times the tile's registers. */
enum { LONGEST_DIAGONAL = 800 };

static void run_chore(Step step, const Chore *chore, bool is_point);

/* For an edge, where code is better short: one register at a time, from this loop inwards. */
static void run_rolled(Step step, const Chore *chore, bool is_point, unsigned position) {
    const Plan *plan = step.scene->plan;
    if (position == plan->order_count) {
        run_chore(step, chore, is_point);
        return;
    }
    unsigned dim = plan->order[position];
    int64_t lanes = step_lanes(&step, DIM(dim));
    Index low = step.box.of[dim].low;
    COUNTING (counter, step.scene->code, {low, index_plus(low, (step.counts[dim] - 1) * lanes)},
              index_constant(lanes)) {
        Step one = step;
        one.counts[dim] = 1;
        one.box.of[dim] = span_from(counter.at, lanes);
        run_rolled(one, chore, is_point, position + 1);
    }
}

static unsigned count_registers(const Step *step) {
    unsigned registers = 1;
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++)
        registers *= step->counts[dim];
    return registers;
}

/* Whether masks along the stream would part the registers of its target, which it can avoid by
 * writing back what is there. */
static bool wants_room(const Step *step, const Chore *chore) {
    const Plan *plan = step->scene->plan;
    bool wants = false;
    FOR_EACH_BOUND (bound, chore->region)
        wants |= bound->of[plan->stream] &&
                 step_lanes(step, affine_dims(bound) & chore->target->dims) > 1;
    return wants && chore->room;
}

static void run_chore(Step step, const Chore *chore, bool is_point) {
    const Code *code = step.scene->code;
    WHEN (code, box_may_meet(code, &step.box, chore->region)) {
        bool has_room = !is_point && wants_room(&step, chore);
        LLVMValueRef is_inside = box_is_inside(
            code, &step.box,
            is_point ? chore->region : region_part(step.scene->plan, chore->region, false));
        if (has_room)
            is_inside = truth_and(code, is_inside, box_is_inside(code, &step.box, *chore->room));
        EITHER_WAY (fork, code, is_inside) {
            Step known = step;
            known.knows_frame = fork.side;
            known.knows_stream = fork.side && is_point;
            known.knows_room = fork.side && has_room;
            if (!fork.side && !LLVMIsConstant(is_inside) && count_registers(&step) > 1)
                run_rolled(step, chore, is_point, 0);
            else
                WITH_ROWS (noting, &known)
                    update_run(&noting, chore);
        }
    }
}

static void run_step(const Step *tile, const Phase *phase, Index count) {
    FOR_EACH_ITEM (const Chore, chore, phase->chores)
        run_chore(step_for_chore(step_at_count(*tile, count, 0), chore), chore, false);
}

/* The steps at which the stream's count is among the tile's own in one dim, or their negatives. */
typedef struct {
    unsigned dim;
    int64_t slope;
    Span span;
    LLVMValueRef applies;
    GPtrArray *chores; /* Those that run there. */
} Diagonal;

static Step step_on_diagonal(const Step *tile, const Chore *chore, Index count) {
    Step step = step_for_chore(step_at_count(*tile, count, 0), chore);
    step.knows_frame = step.knows_stream = true;
    step.knows_room = wants_room(&step, chore);
    return step;
}

/* 1 or -1 if the bound is on the stream less, or plus, this dim, and on nothing else; otherwise 0.
 */
static int64_t slope_of(const Plan *plan, const Affine *bound, unsigned dim) {
    Affine rest = *bound;
    int64_t along = rest.of[plan->stream], across = rest.of[dim] + rest.of[MOST_DEPTH + dim];
    rest.of[dim] = rest.of[MOST_DEPTH + dim] = rest.of[plan->stream] = 0;
    return affine_is_constant(&rest) && llabs(along) == 1 && llabs(across) == 1 ? -along * across
                                                                                : 0;
}

static LLVMValueRef lies_in(const Code *code, Index count, Span span) {
    LLVMValueRef has_begun = index_at_least(code, count, span.low);
    return truth_and(code, has_begun, index_at_least(code, span.high, count));
}

/* Of the steps at which these bounds let a chore run. */
static Span reach_on_diagonal(const Step *tile, const Chore *chore, const Diagonal *diagonal,
                              Region along) {
    Span reach = span_from(diagonal->span.low, 0);
    for (unsigned offset = 0; offset < plan_extent(tile->scene->plan, diagonal->dim); offset++) {
        Index count = index_plus(diagonal->span.low, offset);
        Step step = step_on_diagonal(tile, chore, count);
        if (!truth_is(box_may_meet(tile->scene->code, &step.box, along), false))
            reach = span_join(tile->scene->code, reach, span_point(count));
    }
    return reach;
}

/* The code is for where every other bound holds, and chores that do not belong there stay away. */
static void add_to_diagonal(const Step *tile, const Chore *chore, Diagonal *diagonal) {
    const Code *code = tile->scene->code;
    const Plan *plan = tile->scene->plan;
    Region along = {}, others = {};
    FOR_EACH_BOUND (bound, chore->region) {
        Region *own = slope_of(plan, bound, diagonal->dim) == diagonal->slope ? &along : &others;
        *own = region_add(plan->model->realm, *own, *bound);
    }
    Step whole = step_on_diagonal(tile, chore, diagonal->span.low);
    whole.box.of[plan->stream] = reach_on_diagonal(tile, chore, diagonal, along);
    if (!chore->is_core && (along.count == 0 || (chore->settled & ~DIM(diagonal->dim)))) {
        diagonal->applies = truth_and(code, diagonal->applies,
                                      truth_not(code, box_may_meet(code, &whole.box, others)));
        return;
    }
    g_ptr_array_add(diagonal->chores, (void *)chore);
    Span reach = whole.box.of[plan->stream], block = tile->box.of[plan->stream];
    diagonal->applies = truth_and(code, diagonal->applies, lies_in(code, reach.low, block));
    diagonal->applies = truth_and(code, diagonal->applies, lies_in(code, reach.high, block));
    diagonal->applies = truth_and(code, diagonal->applies, box_is_inside(code, &whole.box, others));
    if (whole.knows_room)
        diagonal->applies =
            truth_and(code, diagonal->applies, box_is_inside(code, &whole.box, *chore->room));
}

static Diagonal find_diagonal(const Step *tile, const Phase *phase, unsigned dim) {
    const Code *code = tile->scene->code;
    const Plan *plan = tile->scene->plan;
    Diagonal diagonal = {dim, .applies = truth_constant(code, false),
                         .chores = realm_list(plan->model->realm)};
    FOR_EACH_BOUND (bound, phase->core->region)
        diagonal.slope = diagonal.slope ? diagonal.slope : slope_of(plan, bound, dim);
    Span side = tile->box.of[dim];
    if (!diagonal.slope || !side.low.base || side.low.opposite ||
        plan_extent(plan, dim) * count_registers(tile) > LONGEST_DIAGONAL)
        return diagonal;
    diagonal.span = span_from(index_add(code, index_constant(0), diagonal.slope,
                                        diagonal.slope > 0 ? side.low : side.high),
                              plan_extent(plan, dim));
    diagonal.applies = truth_constant(code, true);
    FOR_EACH_ITEM (const Chore, chore, phase->chores)
        add_to_diagonal(tile, chore, &diagonal);
    return diagonal;
}

static void run_diagonal(const Step *tile, const Diagonal *diagonal) {
    GPtrArray *held = held_new();
    for (unsigned offset = 0; offset < plan_extent(tile->scene->plan, diagonal->dim); offset++) {
        FOR_EACH_ITEM (const Chore, chore, diagonal->chores) {
            Step step = step_on_diagonal(tile, chore, index_plus(diagonal->span.low, offset));
            step.held = held;
            update_run(&step, chore);
        }
    }
    held_finish(held);
}

/* The longer of its parts before and after another span. */
static Span avoid(const Code *code, Span span, Span other, LLVMValueRef applies) {
    Span before = {span.low, index_min(code, span.high, index_plus(other.low, -1))};
    Span after = {index_max(code, span.low, index_plus(other.high, 1)), span.high};
    Index length = span_length(code, before);
    return span_select(
        code, applies,
        span_select(code, index_at_least(code, length, span_length(code, after)), before, after),
        span);
}

static void run_steps(const Step *tile, const Phase *phase, Span span) {
    COUNTING (counter, tile->scene->code, span, index_constant(1),
              tile->scene->copies > 1 ? G_MAXUINT8 : 1)
        run_step(tile, phase, counter.at);
}

static void run_in_three(const Step *tile, const Phase *phase, Span all, Span clean) {
    if (truth_is(span_is_filled(tile->scene->code, clean), false)) {
        run_steps(tile, phase, all);
        return;
    }
    run_steps(tile, phase, (Span){all.low, index_plus(clean.low, -1)});
    clean_emit(tile->scene, phase, &tile->box, clean);
    run_steps(tile, phase, (Span){index_plus(clean.high, 1), all.high});
}

/* One loop has a single copy of each kind of step, whichever side of the clean span it is on. */
static void run_as_it_comes(const Step *tile, const Phase *phase, Span all, Span clean) {
    const Code *code = tile->scene->code;
    Diagonal diagonals[MOST_DEPTH];
    unsigned count = 0;
    FOR_EACH_DIM (dim, plan_tiled_dims(tile->scene->plan)) {
        diagonals[count] = find_diagonal(tile, phase, dim);
        for (unsigned i = 0; i < count; i++)
            diagonals[count].applies =
                truth_and(code, diagonals[count].applies, truth_not(code, diagonals[i].applies));
        clean = avoid(code, clean, diagonals[count].span, diagonals[count].applies);
        count += !truth_is(diagonals[count].applies, false);
    }
    Walk walk = walk_begin(code, all);
    LLVMBasicBlockRef otherwise = code_block(code);
    code_require(code, lies_in(code, walk.at, clean), otherwise);
    clean_emit(tile->scene, phase, &tile->box, clean);
    walk_continue(&walk, index_plus(clean.high, 1), otherwise);
    for (const Diagonal *diagonal = diagonals; diagonal < diagonals + count; diagonal++) {
        otherwise = code_block(code);
        code_require(code,
                     truth_and(code, diagonal->applies, lies_in(code, walk.at, diagonal->span)),
                     otherwise);
        WITH_ROWS (noting, tile)
            run_diagonal(&noting, diagonal);
        walk_continue(&walk, index_plus(diagonal->span.high, 1), otherwise);
    }
    run_step(tile, phase, walk.at);
    walk_continue(&walk, index_plus(walk.at, 1), NULL);
}

static void run_phase(const Step *tile, const Phase *phase) {
    const Code *code = tile->scene->code;
    const Plan *plan = tile->scene->plan;
    Step core = step_for_chore(*tile, phase->core);
    Span all = span_from(index_constant(0), 0);
    bool is_all_clean = true;
    FOR_EACH_ITEM (const Chore, chore, phase->chores) {
        if (chore->is_core)
            core.box.of[plan->stream] = box_core(code, &core.box, chore->region, plan->stream);
        FOR_EACH_BOUND (bound, chore->region)
            is_all_clean &= chore->is_core && !(bound->of[plan->stream] &&
                                                (affine_dims(bound) & plan_tiled_dims(plan)));
    }
    Span clean = core.box.of[plan->stream];
    if (is_all_clean) {
        WHEN (code, span_is_filled(code, clean))
            clean_emit(tile->scene, phase, &tile->box, clean);
        return;
    }
    FOR_EACH_ITEM (const Chore, chore, phase->chores) {
        Step own = step_for_chore(*tile, chore);
        Span reach = box_reach(code, &own.box, chore->region, plan->stream);
        all = span_join(code, all, reach);
        clean = chore->is_core ? clean : avoid(code, clean, reach, span_is_filled(code, reach));
    }
    bool is_known = !all.low.base && !all.high.base && !clean.low.base && !clean.high.base;
    (is_known ? run_in_three : run_as_it_comes)(tile, phase, all, clean);
}

/* What a later tile of the innermost tier will write. */
static void prefetch_targets(const Step *tile, const Phase *phase) {
    const Plan *plan = tile->scene->plan;
    const Stratum *last = &plan->tiers[plan->tier_count - 1];
    Step ahead = *tile;
    ahead.box.of[last->dim].low =
        index_plus(ahead.box.of[last->dim].low, last->step * plan->layout.tiles_ahead);
    FOR_EACH_ITEM (const Chore, chore, phase->chores) {
        const Term *target = chore->target;
        if (!target->array->base || (target->dims & DIM(plan->stream)) ||
            (chore->settled & ~DIM(plan->stream)) || (phase->core && !chore->is_core))
            continue;
        FOR_EACH_SPOT (spot, &ahead, target->dims) {
            Box point = lane_box(&ahead, spot, ahead.lanes - 1);
            if (ahead.vector == NO_DIM ||
                (ahead.counts[ahead.vector] - 1 - spot_along(spot, ahead.vector)) *
                        target->array->bytes * ahead.lanes % LINE_BYTES ==
                    0)
                access_prefetch(tile->scene->code, access_address(tile->scene, target, &point),
                                true);
        }
    }
}

void tile_emit(const Scene *scene, const Box *box) {
    Step tile = step_of_tile(scene, box);
    FOR_EACH_ITEM (const Phase, phase, scene->plan->phases)
        if (scene->plan->layout.tiles_ahead && scene->plan->tier_count)
            prefetch_targets(&tile, phase);
    FOR_EACH_ITEM (const Phase, phase, scene->plan->phases) {
        if (phase->core)
            run_phase(&tile, phase);
        else
            run_chore(step_for_chore(tile, phase->chores->pdata[0]), phase->chores->pdata[0], true);
    }
}
