/* Function attributes are the only back-end choices that can differ between the functions of a
 * unit. None of these can contradict the user's flags: each gives up a freedom or changes a hint.
 */
#include "passes/step.h"

static const struct {
    const char *name;
    const char *value; /* NULL removes the attribute. */
} SETTINGS[] = {
    {"frame-pointer", "all"}, {"no-jump-tables", "true"}, {"noredzone", ""},
    {"nooutline", ""},        {"minsize", NULL},
};

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)target;
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        if (values[i] && SETTINGS[i].value)
            attribute_set(function, SETTINGS[i].name, SETTINGS[i].value);
        else if (values[i])
            attribute_remove(function, SETTINGS[i].name);
    }
}

const Step step_attributes = {
    "attributes",
    "Sets the function's own back-end choices",
    {0, 0, 7},
    .run_function = run,
    .parameters = {
        {"frame-pointer"}, {"no-jump-tables"}, {"no-red-zone"}, {"no-outline"}, {"no-minsize"}}};
