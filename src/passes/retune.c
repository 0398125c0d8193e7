/* Schedules and unrolls a function as -mtune would, which changes no instruction set. It leaves
 * alone one that the user's flags or attributes have tuned for some processor. */
#include "passes/step.h"

#include "support/words.h"

#define PROCESSORS "znver3 znver4 skylake alderlake"

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    g_autofree char *present = attribute_value(function, "tune-cpu");
    g_autoptr(Words) names = words_split(PROCESSORS);
    if (values[0] && g_str_equal(present, "generic"))
        attribute_set(function, "tune-cpu", names->pdata[values[0] - 1]);
}

const Step step_retune = {"retune", "Takes one processor's costs in place of the generic ones",
                          .run_function = run, .families = FAMILY_X86,
                          .parameters = {{"for", PROCESSORS}}};
