/* Assertion insertion: tells the code after a branch what the branch has established. SSA form lets
 * the assertion be the constant itself, put in place of the value wherever that edge must be taken.
 */
#include "ir/flow.h"
#include "ir/phi.h"
#include "passes/step.h"

/* What a value is in a block that has one way in, and in all that it dominates. */
typedef struct {
    unsigned place;
    LLVMValueRef constant;
} Assertion;

/* The assertions are for edges out of the block `from`. */
static void assert_equal(const Flow *flow, unsigned from, LLVMValueRef value,
                         const GArray *assertions) {
    if (LLVMIsAConstant(value) || assertions->len == 0)
        return;
    g_autoptr(GArray) readings = value_readings(value);
    for (unsigned i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        unsigned place = flow_place(flow, reading.block);
        /* A phi reads on the edge itself. */
        if (place == from)
            place = flow_place(flow, LLVMGetInstructionParent(reading.user));
        for (unsigned at = 0; at < assertions->len; at++) {
            Assertion assertion = g_array_index(assertions, Assertion, at);
            if (place_dominates(flow, assertion.place, place))
                LLVMSetOperand(reading.user, reading.operand, assertion.constant);
        }
    }
}

/* Only an edge that is the one way into its block can tell that block anything. */
static void note_edge(const Flow *flow, GArray *assertions, LLVMValueRef exit, unsigned edge,
                      LLVMValueRef constant) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(exit, edge);
    if (!LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(to))))
        g_array_append_vals(assertions, &(Assertion){flow_place(flow, to), constant}, 1);
}

static void assert_cases(const Flow *flow, unsigned from, LLVMValueRef exit) {
    g_autoptr(GArray) assertions = g_array_new(false, false, sizeof(Assertion));
    for (unsigned edge = 1; edge < LLVMGetNumSuccessors(exit); edge++)
        note_edge(flow, assertions, exit, edge, LLVMGetSwitchCaseValue(exit, edge));
    assert_equal(flow, from, LLVMGetOperand(exit, 0), assertions);
}

/* Only for integers: equal pointers may still point into different objects, and 0.0 equals -0.0. */
static void assert_outcomes(const Flow *flow, unsigned from, LLVMValueRef exit) {
    LLVMValueRef condition = LLVMGetCondition(exit);
    g_autoptr(GArray) assertions = g_array_new(false, false, sizeof(Assertion));
    for (unsigned edge = 0; edge < 2; edge++)
        note_edge(flow, assertions, exit, edge,
                  LLVMConstInt(LLVMTypeOf(condition), edge == 0, false));
    assert_equal(flow, from, condition, assertions);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    for (unsigned side = 0; side < 2 && (predicate == LLVMIntEQ || predicate == LLVMIntNE);
         side++) {
        g_array_set_size(assertions, 0);
        if (LLVMIsAConstantInt(LLVMGetOperand(condition, side)))
            note_edge(flow, assertions, exit, predicate == LLVMIntNE,
                      LLVMGetOperand(condition, side));
        assert_equal(flow, from, LLVMGetOperand(condition, 1 - side), assertions);
    }
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(flow_block(flow, place));
        if (LLVMIsASwitchInst(exit))
            assert_cases(flow, place, exit);
        else if (LLVMIsABranchInst(exit) && LLVMIsConditional(exit))
            assert_outcomes(flow, place, exit);
    }
}

const Step step_assertions = {"assertions", "Uses what a branch establishes in the code after it",
                              .run_function = run, .letter = 'a'};
