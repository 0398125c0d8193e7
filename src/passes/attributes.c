/* Function attributes are the only back-end choices that can differ between the functions of a
 * unit. Each one here gives up a freedom, so none can contradict the user's flags. */
#include "passes/step.h"

enum { FRAME_POINTER, NO_JUMP_TABLES, NO_TAIL_CALLS, NO_RED_ZONE, NO_OUTLINE, NO_MINSIZE, TUNE };

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    static const char *const TUNINGS[] = {NULL, "atom", "silvermont", "haswell", "znver3", "k8"};
    if (values[TUNE] && target->family == FAMILY_X86)
        attribute_set(function, "tune-cpu", TUNINGS[values[TUNE]]);
    if (values[FRAME_POINTER])
        attribute_set(function, "frame-pointer", "all");
    if (values[NO_JUMP_TABLES])
        attribute_set(function, "no-jump-tables", "true");
    if (values[NO_TAIL_CALLS])
        attribute_set(function, "disable-tail-calls", "true");
    if (values[NO_RED_ZONE])
        attribute_set(function, "noredzone", "");
    if (values[NO_OUTLINE])
        attribute_set(function, "nooutline", "");
    if (values[NO_MINSIZE])
        attribute_remove(function, "minsize");
}

const Step step_attributes = {"attributes",
                              "Sets the function's own back-end choices",
                              {0, 0, 10},
                              .run_function = run,
                              .parameters = {{"frame-pointer"},
                                             {"no-jump-tables"},
                                             {"no-tail-calls"},
                                             {"no-red-zone"},
                                             {"no-outline"},
                                             {"no-minsize"},
                                             {"tune", "atom silvermont haswell znver3 k8"}}};
