/* Function attributes are the only back-end choices that can differ between the functions of a
 * unit. None of these can contradict the user's flags: each gives up a freedom or changes a hint.
 */
#include "passes/step.h"

#include <string.h>

enum { FRAME_POINTER };

static const struct {
    const char *name;
    const char *value; /* NULL removes the attribute. */
} SETTINGS[] = {
    {"frame-pointer", "all"}, {"no-jump-tables", "true"}, {"noredzone", ""},
    {"nooutline", ""},        {"minsize", NULL},
};

static bool names_registers(LLVMValueRef instruction) {
    LLVMValueRef statement = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction) ||
                                     LLVMIsACallBrInst(instruction)
                                 ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))
                                 : NULL;
    size_t length = 0;
    const char *constraints = statement ? LLVMGetInlineAsmConstraintString(statement, &length) : "";
    return memchr(constraints, '{', length);
}

/* Assembly may use the frame pointer's register as long as the function has no need of it. */
static bool may_use_frame_register(LLVMValueRef function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (names_registers(instruction))
                return true;
    return false;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    for (size_t i = 0; i < G_N_ELEMENTS(SETTINGS); i++) {
        if (!values[i] || (i == FRAME_POINTER && may_use_frame_register(function)))
            continue;
        if (SETTINGS[i].value)
            attribute_set(function, SETTINGS[i].name, SETTINGS[i].value);
        else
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
