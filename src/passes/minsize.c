/* Marks a function as -Oz would, so that code compiled at another level can be tuned for size. */
#include "passes/step.h"

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    attribute_set(function, "optsize", "");
    attribute_set(function, "minsize", "");
}

const Step step_minsize = {"minsize", "Asks every pass and the back end for the smallest code",
                           .run_function = run};
