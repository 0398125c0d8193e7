/* The order of blocks decides which branches fall through and how far the others reach, and it is
 * also the order in which the back end merges tails and allocates registers. */
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { ORDER, PART };
enum { ORDER_FORWARD, ORDER_MIRRORED, ORDER_LAST, ORDER_BEFORE_SUCCESSOR };

static void follow_flow(LLVMValueRef function, bool mirrored) {
    g_autoptr(GPtrArray) order = flow_order(function, !mirrored);
    for (unsigned i = 1; i < order->len; i++)
        LLVMMoveBasicBlockAfter(order->pdata[i], order->pdata[i - 1]);
}

static void move_some(LLVMValueRef function, const uint8_t *values) {
    g_autoptr(GPtrArray) order = flow_order(function, true);
    Places places = {values[PART]};
    for (unsigned i = 1; i < order->len; i++) {
        LLVMBasicBlockRef block = order->pdata[i];
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
        if (values[ORDER] == ORDER_LAST) {
            if (block != LLVMGetLastBasicBlock(function) && places_take(&places))
                LLVMMoveBasicBlockAfter(block, LLVMGetLastBasicBlock(function));
        } else if (LLVMGetNumSuccessors(exit) == 1 && LLVMGetSuccessor(exit, 0) != block &&
                   LLVMGetSuccessor(exit, 0) != LLVMGetNextBasicBlock(block) &&
                   places_take(&places)) {
            LLVMMoveBasicBlockBefore(block, LLVMGetSuccessor(exit, 0));
        }
    }
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    if (values[ORDER] <= ORDER_MIRRORED)
        follow_flow(function, values[ORDER] == ORDER_MIRRORED);
    else
        move_some(function, values);
}

const Step step_arrange = {
    "arrange",
    "Reorders blocks",
    {0, 0, 22},
    .run_function = run,
    .parameters = {{"order", "mirrored last before-successor"}, PART_PARAMETER}};
