/* Slides instructions within their block: down to their first use, or up to their last operand.
 * That changes which values are live together, and across calls. */
#include "ir/edit.h"
#include "passes/part.h"
#include "passes/step.h"

enum { UP, PART };
enum { FARTHEST = 64 };

static bool uses(LLVMValueRef user, LLVMValueRef value) {
    for (unsigned i = 0; i < operand_count(user); i++)
        if (LLVMGetOperand(user, i) == value)
            return true;
    return false;
}

static bool is_movable(LLVMValueRef instruction) {
    return instruction_is_pure(instruction) || instruction_is_plain_load(instruction);
}

/* A load crosses only what cannot write. Nothing comes between a `musttail` call and its return. */
static bool may_cross(LLVMValueRef mover, LLVMValueRef other) {
    if (LLVMIsAPHINode(other) || LLVMIsALandingPadInst(other) || LLVMIsATerminatorInst(other) ||
        (LLVMIsACallInst(other) && LLVMGetTailCallKind(other) == LLVMTailCallKindMustTail))
        return false;
    return !uses(other, mover) && !uses(mover, other) &&
           (instruction_is_pure(mover) || is_movable(other));
}

static void slide(LLVMValueRef mover, bool up, Places *places) {
    LLVMValueRef (*step)(LLVMValueRef) = up ? LLVMGetPreviousInstruction : LLVMGetNextInstruction;
    LLVMValueRef last = mover;
    for (int i = 0; i < FARTHEST && step(last) && may_cross(mover, step(last)); i++)
        last = step(last);
    if (last != mover && places_take(places))
        instruction_move_before(mover, up ? last : LLVMGetNextInstruction(last));
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    Places places = {values[PART]};
    FOR_EACH_BLOCK (block, function) {
        g_autoptr(GPtrArray) movers = g_ptr_array_new();
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_movable(instruction))
                g_ptr_array_add(movers, instruction);
        for (unsigned i = 0; i < movers->len; i++)
            slide(movers->pdata[values[UP] ? i : movers->len - 1 - i], values[UP], &places);
    }
}

const Step step_slide = {"slide",
                         "Moves instructions to their first use, or up to their operands",
                         {0, 0, 12},
                         .run_function = run,
                         .parameters = {{"up"}, PART_PARAMETER}};
