/* A conditional move needs both its values in registers; a branch around one move is often shorter.
 * This turns each run of selects on one condition into a branch and phis. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/part.h"
#include "passes/step.h"

enum { INVERT, PART };
enum { CONDITION, IF_TRUE, IF_FALSE };

/* __builtin_unpredictable asks for no branch. */
static bool is_scalar_select(LLVMValueRef instruction) {
    return LLVMIsASelectInst(instruction) &&
           !LLVMGetMetadata(instruction, metadata_kind(instruction, "unpredictable")) &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, CONDITION))) ==
               LLVMIntegerTypeKind;
}

/* A select of the same run may be an operand: it has become a phi in `join`. */
static LLVMValueRef value_on_edge(LLVMValueRef value, LLVMBasicBlockRef join, unsigned edge) {
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == join
               ? LLVMGetIncomingValue(value, edge)
               : value;
}

/* Returns the first instruction after the run. */
static LLVMValueRef unselect(LLVMValueRef select, bool invert) {
    LLVMValueRef condition = LLVMGetOperand(select, CONDITION);
    LLVMBasicBlockRef join = LLVMGetInstructionParent(select);
    g_auto(LLVMBuilderRef) builder = builder_before(select);
    LLVMBasicBlockRef head = block_split_before(select);
    LLVMBasicBlockRef side = LLVMInsertBasicBlockInContext(value_context(select), join, "");
    LLVMPositionBuilderAtEnd(builder, side);
    LLVMBuildBr(builder, join);
    LLVMPositionBuilderAtEnd(builder, head);
    /* Selecting on poison is harmless, but branching on it is not. */
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, condition, ""), invert ? join : side,
                    invert ? side : join);
    LLVMBasicBlockRef edges[] = {invert ? head : side, invert ? side : head};
    while (is_scalar_select(select) && LLVMGetOperand(select, CONDITION) == condition) {
        LLVMValueRef values[] = {value_on_edge(LLVMGetOperand(select, IF_TRUE), join, 0),
                                 value_on_edge(LLVMGetOperand(select, IF_FALSE), join, 1)};
        LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, select);
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(select), "");
        LLVMAddIncoming(phi, values, edges, 2);
        instruction_replace(select, phi);
        select = LLVMGetNextInstruction(phi);
    }
    return select;
}

static void run(LLVMValueRef function, const uint8_t *values, const Target *) {
    Places places = {values[PART]};
    g_autoptr(GPtrArray) blocks = flow_order(function, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        for (LLVMValueRef at = block_first_splittable(blocks->pdata[i]); at;) {
            bool is_place =
                is_scalar_select(at) && LLVMTypeOf(at) != LLVMTypeOf(LLVMGetOperand(at, CONDITION));
            at = is_place && places_take(&places) ? unselect(at, values[INVERT])
                                                  : LLVMGetNextInstruction(at);
        }
    }
}

const Step step_unselect = {"unselect",
                            "Turns selects into branches",
                            {0, 5, 18},
                            .run_function = run,
                            .parameters = {{"invert"}, PART_PARAMETER}};
