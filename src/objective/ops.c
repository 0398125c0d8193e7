/* Operations on the machine of risc.h: counted in a run, or estimated from the flow graph or a
 * profile. */
#include "objective/objective.h"

#include "ir/choices.h"
#include "ir/frequency.h"
#include "objective/risc.h"

/* Each loop is taken to run this often, and loops deeper than this no more often still. */
enum { ITERATIONS = 10, DEEPEST = 8 };

static Score frequency(unsigned depth) {
    return pow(ITERATIONS, MIN(depth, DEEPEST));
}

static Score estimate_function(LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    Score total = 0;
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        total += frequency(loops->depths[place]) * risc_block(flow_block(flow, place));
        FOR_EACH_LINK (next, flow->successors, place)
            total += frequency(MIN(loops->depths[place], loops->depths[next])) *
                     risc_edge(flow, place, next);
    }
    return total;
}

static Score estimate(LLVMModuleRef module) {
    Score total = 0;
    FOR_EACH_FUNCTION (function, module)
        total += LLVMIsDeclaration(function) ? 0 : estimate_function(function);
    return total;
}

static Score estimate_by_profile(LLVMModuleRef module) {
    Score total = 0;
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function) || function_entries(function) == 0)
            continue;
        g_autoptr(Flow) flow = flow_new(function);
        g_autoptr(Loops) loops = loops_find(flow);
        g_autofree double *runs = frequencies_find(flow, loops, function_entries(function));
        for (unsigned place = 0; place < flow->blocks->len; place++)
            total += runs[place] * risc_block(flow_block(flow, place));
    }
    return round(total);
}

const Objective objective_proxy = {"proxy", "", "operations", .of_module = estimate_by_profile};
const Objective objective_ops = {"ops", "Operations that --run executes on a simple RISC machine",
                                 "operations", .needs_run = true};
const Objective objective_static_ops = {
    "static-ops", "An estimate of them without a run, if every loop runs ten times", "operations",
    .of_module = estimate};
