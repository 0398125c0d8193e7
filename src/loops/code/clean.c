/* A tile on an edge usually runs the same loop as any other. Its panels are padded, and only the
 * loads and stores of its cells are masked. */
#include "loops/code/clean.h"

#include "loops/code/packing.h"
#include "loops/code/rows.h"
#include "loops/code/update.h"
#include "loops/code/values.h"

enum { MOST_UNROLLED = 16 };

static void run_step(const Step *step, const Phase *phase) {
    FOR_EACH_ITEM (const Chore, chore, phase->chores)
        if (chore->is_core)
            update_run(step, chore);
}

/* So many steps, or vectors, at a time. Returns what is left of the span. */
static Span run_loop(const Step *step, const Phase *phase, Span span, unsigned count) {
    const Code *code = step->scene->code;
    const Plan *plan = step->scene->plan;
    bool is_vector = step->vector == plan->stream;
    int64_t stride = (int64_t)count * (is_vector ? step->lanes : 1);
    COUNTING (counter, code, {span.low, index_plus(span.high, 1 - stride)}, index_constant(stride),
              MIN(step->scene->copies, MOST_UNROLLED) / count) {
        WITH_ROWS (noting, step) {
            for (unsigned i = 0; i < (is_vector ? 1 : count); i++) {
                Step one = step_at_count(noting, index_plus(counter.at, i), is_vector ? count : 1);
                run_step(&one, phase);
            }
        }
    }
    return (Span){span_after_steps(code, span, stride), span.high};
}

static void run_stream(Step step, const Phase *phase, Span span) {
    const Plan *plan = step.scene->plan;
    g_autoptr(GHashTable) steady = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (const Term, term, phase->steady)
        FOR_EACH_SPOT (spot, &step, term->dims)
            evaluate(&(Evaluation){&step, steady}, term, spot);
    step.steady = steady;
    step.prefetches = plan->layout.lines_ahead > 0;
    if (plan->layout.counts[plan->stream] > 1) {
        span = run_loop(&step, phase, span, plan->layout.counts[plan->stream]);
        step.prefetches = false;
    }
    span = run_loop(&step, phase, span, 1);
    if (step.vector != plan->stream)
        return;
    WHEN (step.scene->code, span_is_filled(step.scene->code, span)) {
        Step last = step_at_count(step, span.low, 1);
        last.limit = &span.high;
        run_step(&last, phase);
    }
}

static Region add_frames(const Step *step, Region region, const Term *term) {
    const Plan *plan = step->scene->plan;
    if (g_hash_table_contains(step->panels, term) || term->kind == TERM_CASES)
        return region;
    if (term->kind == TERM_ELEMENT && !term->has_accumulator && term->valid.count == 1) {
        Region frame = region_part(plan, term->valid.regions[0], false);
        FOR_EACH_BOUND (bound, frame)
            region = region_add(plan->model->realm, region, *bound);
    }
    for (unsigned i = 0; i < term->count; i++)
        region = add_frames(step, region, term->operands[i]);
    return region;
}

/* Whether the loop itself can do without the frame's masks. */
static LLVMValueRef needs_no_masks(const Step *step, const Phase *phase, LLVMValueRef is_inside) {
    Region needed = {};
    FOR_EACH_ITEM (const Chore, chore, phase->chores) {
        if (chore->is_core && (!chore->is_promoted || update_shares_cells(step, chore) ||
                               term_has_root(chore->value)))
            return is_inside;
        needed = chore->is_core ? add_frames(step, needed, chore->value) : needed;
    }
    return box_is_inside(step->scene->code, &step->box, needed);
}

static void for_each_owner(Step *step, const Phase *phase, LLVMValueRef is_inside,
                           void (*visit)(const Step *step, const Chore *chore)) {
    EITHER_WAY (fork, step->scene->code, is_inside) {
        step->knows_frame = fork.side;
        for (unsigned i = 0; i < phase->chores->len; i++) {
            const Chore *chore = phase->chores->pdata[i];
            bool is_owner = chore->is_promoted;
            for (unsigned j = 0; j < i; j++)
                is_owner &= !((const Chore *)phase->chores->pdata[j])->is_promoted ||
                            !subscripts_equal(((const Chore *)phase->chores->pdata[j])->target,
                                              chore->target);
            if (is_owner)
                WITH_ROWS (noting, step)
                    visit(&noting, chore);
        }
    }
}

void clean_emit(const Scene *scene, const Phase *phase, const Box *tile, Span span) {
    const Code *code = scene->code;
    const Plan *plan = scene->plan;
    g_autoptr(GHashTable) panels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (const Shelf, shelf, scene->shelves) {
        if (g_ptr_array_find(phase->packs, shelf->pack, NULL)) {
            Panel panel = packing_fill(scene, shelf, phase, tile, span);
            g_hash_table_insert(panels, (void *)shelf->pack->operand,
                                g_memdup2(&panel, sizeof panel));
        }
    }
    Step step =
        step_at_count(step_for_chore(step_of_tile(scene, tile), phase->core), span.low,
                      plan->layout.vector == plan->stream ? plan->layout.counts[plan->stream] : 1);
    step.knows_stream = true;
    step.panels = panels;
    step.cells = cells;
    LLVMValueRef is_inside = truth_constant(code, true);
    FOR_EACH_ITEM (const Chore, chore, phase->chores)
        if (chore->is_core)
            is_inside =
                truth_and(code, is_inside,
                          box_is_inside(code, &step.box, region_part(plan, chore->region, false)));
    for_each_owner(&step, phase, is_inside, update_open_cells);
    EITHER_WAY (fork, code, needs_no_masks(&step, phase, is_inside)) {
        step.knows_frame = fork.side;
        run_stream(step, phase, span);
    }
    for_each_owner(&step, phase, is_inside, update_close_cells);
}
