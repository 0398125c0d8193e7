/* The back end places blocks, splits ranges and sinks code by guessed frequencies, as if for speed.
 * Other guesses give other code, and the search keeps those that are smaller. */
#include "passes/part.h"
#include "passes/step.h"

enum { FAVOUR, PART };
enum { FAVOUR_NONE, FAVOUR_FIRST, FAVOUR_LAST };
enum { FAVOURED_WEIGHT = 16 };

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {

    static const char tag[] = "branch_weights";
    LLVMContextRef context = value_context(function);
    Places places = {values[PART]};
    FOR_EACH_BLOCK (block, function) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
        unsigned count = LLVMGetNumSuccessors(exit);
        if (count < 2 || !(LLVMIsABranchInst(exit) || LLVMIsASwitchInst(exit)) ||
            !places_take(&places))
            continue;
        g_autofree LLVMMetadataRef *fields = g_new(LLVMMetadataRef, count + 1);
        fields[0] = LLVMMDStringInContext2(context, tag, sizeof tag - 1);
        unsigned favoured = values[FAVOUR] == FAVOUR_LAST ? count : values[FAVOUR];
        for (unsigned i = 1; i <= count; i++)
            fields[i] = LLVMValueAsMetadata(LLVMConstInt(
                LLVMInt32TypeInContext(context), i == favoured ? FAVOURED_WEIGHT : 1, false));
        LLVMSetMetadata(
            exit, metadata_kind(exit, "prof"),
            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields, count + 1)));
    }
}

const Step step_weigh = {"weigh",
                         "Replaces the guessed probabilities of branches",
                         {0, 0, 16},
                         .run_function = run,
                         .parameters = {{"favour", "first last"}, PART_PARAMETER}};
