/* Assertion insertion: tells the code after a branch what the branch has established. SSA form lets
 * the assertion be the constant itself, put in place of the value wherever that edge must be taken.
 */
#include "ir/flow.h"
#include "ir/phi.h"
#include "passes/step.h"

/* `to` has no other way in. */
typedef struct {
    const Flow *flow;
    LLVMBasicBlockRef from;
    LLVMBasicBlockRef to;
} Edge;

static void assert_equal(Edge edge, LLVMValueRef value, LLVMValueRef constant) {
    if (LLVMIsAConstant(value))
        return;
    g_autoptr(GArray) readings = value_readings(value);
    for (unsigned i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        if (flow_dominates(edge.flow, edge.to, reading.block) ||
            (reading.block == edge.from && LLVMGetInstructionParent(reading.user) == edge.to))
            LLVMSetOperand(reading.user, reading.operand, constant);
    }
}

/* Equal pointers may still point into different objects, and 0.0 equals -0.0. */
static void assert_outcome(Edge edge, LLVMValueRef condition, bool holds) {
    assert_equal(edge, condition, LLVMConstInt(LLVMTypeOf(condition), holds, false));
    if (LLVMGetICmpPredicate(condition) != (holds ? LLVMIntEQ : LLVMIntNE))
        return;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(condition, side));
        if (constant)
            assert_equal(edge, LLVMGetOperand(condition, 1 - side), constant);
    }
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)values, (void)target;
    g_autoptr(Flow) flow = flow_prune(function);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(flow_block(flow, place));
        for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++) {
            Edge edge = {flow, flow_block(flow, place), LLVMGetSuccessor(exit, i)};
            if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(edge.to))))
                continue;
            if (LLVMIsASwitchInst(exit) && i > 0)
                assert_equal(edge, LLVMGetOperand(exit, 0), LLVMGetSwitchCaseValue(exit, i));
            else if (LLVMIsABranchInst(exit) && LLVMIsConditional(exit))
                assert_outcome(edge, LLVMGetCondition(exit), i == 0);
        }
    }
}

const Step step_assertions = {"assertions", "Uses what a branch establishes in the code after it",
                              .run_function = run, .letter = 'a'};
