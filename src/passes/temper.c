/* Sets each function to be compiled for size or for speed, by the work that the profile shows in
 * it. One without a profile stays as the user's flags have it. */
#include "passes/step.h"

#include "ir/choices.h"
#include "ir/frequency.h"

#include <math.h>

#define POWERS "1e0 1e1 1e2 1e3 1e4 1e5 1e6 1e7 1e8 1e9 1e10 1e11 1e12"

enum { SMALL_BELOW, FAST_FROM };

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    if (function_entries(function) == 0 && !attribute_has(function, IDLE_ATTRIBUTE))
        return;
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    g_autofree double *runs = frequencies_find(flow, loops, function_entries(function));
    double heat = frequencies_heat(flow, runs);
    if (values[SMALL_BELOW] && heat < pow(10, values[SMALL_BELOW] - 1)) {
        attribute_set(function, "optsize", "");
        attribute_set(function, "minsize", "");
    } else if (values[FAST_FROM] && heat >= pow(10, values[FAST_FROM] - 1) &&
               !attribute_has(function, "cold")) {
        attribute_remove(function, "optsize");
        attribute_remove(function, "minsize");
    }
}

const Step step_temper = {"temper", "Compiles cold functions for size and hot ones for speed",
                          .run_function = run,
                          .parameters = {{"small-below", POWERS}, {"fast-from", POWERS}}};
