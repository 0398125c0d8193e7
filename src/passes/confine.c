/* The register allocator serves long ranges first, not busy ones, so a value with many uses can end
 * up in a register that only long encodings name. This ties the busiest to the short ones. */
#include "ir/edit.h"
#include "passes/registers.h"
#include "passes/step.h"

enum { RANK, ANYWHERE };

typedef struct {
    LLVMValueRef value;
    unsigned uses;
} Candidate;

/* An address that is a constant step from the value is folded into its users. */
static unsigned count_uses(LLVMValueRef value) {
    unsigned uses = 0;
    FOR_EACH_USE (use, value) {
        uses++;
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            FOR_EACH_USE (further, LLVMGetUser(use))
                uses += LLVMGetNextUse(further) != NULL;
    }
    return uses;
}

static void consider(GArray *candidates, LLVMValueRef value, LLVMTypeRef word) {
    LLVMTypeRef type = LLVMTypeOf(value);
    bool fits = type == word || type == LLVMInt32TypeInContext(value_context(value)) ||
                type == LLVMPointerTypeInContext(value_context(value), 0);
    unsigned uses = fits && !LLVMIsAAllocaInst(value) && point_after(value) ? count_uses(value) : 0;
    if (uses > 1)
        g_array_append_vals(candidates, &(Candidate){value, uses}, 1);
}

static int compare_uses(const void *a, const void *b) {
    return (int)((const Candidate *)b)->uses - (int)((const Candidate *)a)->uses;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    LLVMTypeRef word = word_type(function);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        consider(candidates, LLVMGetParam(function, i), word);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            consider(candidates, instruction, word);
    if (values[RANK] >= candidates->len)
        return;
    g_array_sort(candidates, compare_uses);
    LLVMValueRef value = g_array_index(candidates, Candidate, values[RANK]).value;
    g_auto(LLVMBuilderRef) builder = builder_before(point_after(value));
    LLVMValueRef confined =
        build_opaque(builder, value, values[ANYWHERE] ? "r" : short_registers(target));
    LLVMReplaceAllUsesWith(value, confined);
    LLVMSetOperand(confined, 0, value);
}

const Step step_confine = {"confine",
                           "Keeps a busy value in a register that short encodings can name",
                           {0, 0, 44},
                           .run_function = run,
                           .families = FAMILY_X86 | FAMILY_ARM | FAMILY_RISCV,
                           .parameters = {{"rank", "2 3 4 5 6 7 8 9 10 11 12"}, {"anywhere"}}};
