/* Assertion insertion: tells the code after a branch what the branch has established. SSA form lets
 * the assertion be the constant itself, put in place of the value wherever that edge must be taken.
 */
#include "ir/flow.h"
#include "ir/phi.h"
#include "passes/step.h"

/* Gives a value another for each edge out of a block: `constants` has them by the edge's end. */
static void assert_equal(const Flow *flow, unsigned from, LLVMValueRef value,
                         GHashTable *constants) {
    if (LLVMIsAConstant(value) || g_hash_table_size(constants) == 0)
        return;
    g_autoptr(GArray) readings = value_readings(value);
    for (unsigned i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        unsigned place = flow_place(flow, reading.block);
        if (!place_dominates(flow, from, place))
            continue;
        while (place != from && flow->dominators[place] != from)
            place = flow->dominators[place];
        LLVMValueRef constant =
            g_hash_table_lookup(constants, place == from ? LLVMGetInstructionParent(reading.user)
                                                         : flow_block(flow, place));
        if (constant)
            LLVMSetOperand(reading.user, reading.operand, constant);
    }
}

/* Only an edge that is the one way into its block can tell that block anything. */
static void note_edge(GHashTable *constants, LLVMValueRef exit, unsigned edge,
                      LLVMValueRef constant) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(exit, edge);
    if (!LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(to))))
        g_hash_table_insert(constants, to, constant);
}

static void assert_cases(const Flow *flow, unsigned from, LLVMValueRef exit) {
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    for (unsigned edge = 1; edge < LLVMGetNumSuccessors(exit); edge++)
        note_edge(constants, exit, edge, LLVMGetSwitchCaseValue(exit, edge));
    assert_equal(flow, from, LLVMGetOperand(exit, 0), constants);
}

/* Only for integers: equal pointers may still point into different objects, and 0.0 equals -0.0. */
static void assert_outcomes(const Flow *flow, unsigned from, LLVMValueRef exit) {
    LLVMValueRef condition = LLVMGetCondition(exit);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    for (unsigned edge = 0; edge < 2; edge++)
        note_edge(constants, exit, edge, LLVMConstInt(LLVMTypeOf(condition), edge == 0, false));
    assert_equal(flow, from, condition, constants);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    for (unsigned side = 0; side < 2 && (predicate == LLVMIntEQ || predicate == LLVMIntNE);
         side++) {
        g_hash_table_remove_all(constants);
        if (LLVMIsAConstantInt(LLVMGetOperand(condition, side)))
            note_edge(constants, exit, predicate == LLVMIntNE, LLVMGetOperand(condition, side));
        assert_equal(flow, from, LLVMGetOperand(condition, 1 - side), constants);
    }
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)values, (void)target;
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
