/* Clean, from Cooper and Torczon, "Engineering a Compiler": folds redundant branches, removes empty
 * blocks, combines blocks and hoists branches. Unlike LLVM's simplifycfg it moves no computation.
 */
#include "ir/edit.h"
#include "ir/flow.h"
#include "passes/step.h"

/* Hoisting can chase a loop of empty blocks for ever. */
enum { MOST_ROUNDS = 32 };

/* The one successor that it can take, or NULL. */
static LLVMBasicBlockRef find_outcome(LLVMValueRef exit) {
    bool is_switch = LLVMIsASwitchInst(exit);
    LLVMValueRef condition = is_switch ? LLVMGetOperand(exit, 0) : LLVMGetCondition(exit);
    LLVMBasicBlockRef first = LLVMGetSuccessor(exit, 0);
    bool is_known = LLVMIsAConstantInt(condition);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(exit); i++) {
        if (is_known &&
            (is_switch ? LLVMGetSwitchCaseValue(exit, i) == condition : LLVMIsNull(condition)))
            return LLVMGetSuccessor(exit, i);
        if (!is_known && LLVMGetSuccessor(exit, i) != first)
            return NULL;
    }
    return first;
}

static bool fold_branch(LLVMBasicBlockRef block) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef taken =
        block_is_redirectable(block) && !instruction_is_jump(exit) ? find_outcome(exit) : NULL;
    if (!taken)
        return false;
    /* Through a block of its own, the phis there get one entry for what may be several edges. */
    LLVMBasicBlockRef way = edge_split(block, taken);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        block_forget_predecessor(LLVMGetSuccessor(exit, i), block);
    g_auto(LLVMBuilderRef) builder = builder_before(exit);
    LLVMBuildBr(builder, way);
    LLVMInstructionEraseFromParent(exit);
    return true;
}

/* Only a branch, after phis that nothing needs once the branch is taken. */
static bool is_empty(LLVMBasicBlockRef block) {
    LLVMValueRef exit = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(exit))
        exit = LLVMGetNextInstruction(exit);
    if (!LLVMIsABranchInst(exit))
        return false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        if (LLVMGetSuccessor(exit, i) == block)
            return false;
    FOR_EACH_PHI (phi, block) {
        g_autoptr(GArray) readings = value_readings(phi);
        for (unsigned i = 0; i < readings->len; i++)
            if (g_array_index(readings, Reading, i).block != block)
                return false;
    }
    return true;
}

/* What a value at the end of an empty block is for one of its predecessors. */
static LLVMValueRef translate(LLVMValueRef value, LLVMBasicBlockRef empty, LLVMBasicBlockRef from) {
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == empty
               ? phi_value(value, from)
               : value;
}

static bool has_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        if (LLVMGetSuccessor(exit, i) == to)
            return true;
    return false;
}

static bool phis_would_clash(LLVMBasicBlockRef from, LLVMBasicBlockRef empty,
                             LLVMBasicBlockRef to) {
    if (has_edge(from, to))
        FOR_EACH_PHI (phi, to)
            if (phi_value(phi, from) != translate(phi_value(phi, empty), empty, from))
                return true;
    return false;
}

static void add_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef empty, LLVMBasicBlockRef to) {
    FOR_EACH_PHI (phi, to) {
        LLVMValueRef value = translate(phi_value(phi, empty), empty, from);
        LLVMAddIncoming(phi, &value, &from, 1);
    }
}

static bool skip_jump(LLVMBasicBlockRef block, LLVMBasicBlockRef empty) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(empty), 0);
    if (phis_would_clash(block, empty, to))
        return false;
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++)
        if (LLVMGetSuccessor(exit, i) == empty)
            add_edge(block, empty, to);
    block_redirect(block, empty, to);
    return true;
}

static void hoist_branch(LLVMBasicBlockRef block, LLVMBasicBlockRef empty) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef branch = LLVMInstructionClone(LLVMGetBasicBlockTerminator(empty));
    LLVMSetCondition(branch, translate(LLVMGetCondition(branch), empty, block));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        add_edge(block, empty, LLVMGetSuccessor(branch, i));
    instruction_move_before(branch, jump);
    LLVMInstructionEraseFromParent(jump);
}

/* A branch that comes to close another loop must not keep the first one's promise to end. */
static bool bypass(LLVMBasicBlockRef block, LLVMBasicBlockRef next) {
    if (!block_is_redirectable(block) || !is_empty(next))
        return false;
    if (instruction_is_jump(LLVMGetBasicBlockTerminator(next))) {
        if (!skip_jump(block, next))
            return false;
    } else if (instruction_is_jump(LLVMGetBasicBlockTerminator(block))) {
        hoist_branch(block, next);
    } else {
        return false;
    }
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMSetMetadata(exit, metadata_kind(exit, "llvm.loop"), NULL);
    block_forget_predecessor(next, block);
    FOR_EACH_PHI (phi, next)
        if (LLVMCountIncoming(phi) == 1)
            instruction_replace(phi, phi_only_value(phi));
    return true;
}

/* Leaves the second block unreachable, with a dead end that keeps its debug records. */
static bool combine(LLVMBasicBlockRef block) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef next = instruction_is_jump(jump) ? LLVMGetSuccessor(jump, 0) : block;
    if (next == block || LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))))
        return false;
    FOR_EACH_PHI (phi, next)
        instruction_replace(phi, phi_only_value(phi));
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(next), LLVMBasicBlockAsValue(block));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(value_context(jump));
    LLVMPositionBuilderAtEnd(builder, next);
    LLVMValueRef dead_end = LLVMBuildUnreachable(builder);
    FOR_EACH_INSTRUCTION (instruction, next)
        if (instruction != dead_end)
            instruction_move_before(instruction, jump);
    LLVMInstructionEraseFromParent(jump);
    return true;
}

static bool clean_block(LLVMBasicBlockRef block) {
    bool changed = fold_branch(block);
    while (combine(block))
        changed = true;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)); i++)
        changed |= bypass(block, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), i));
    return changed;
}

/* Two loops that have come to share a header are one, which has the promises of neither. */
static void drop_clashing_promises(const Flow *flow, unsigned header) {
    unsigned kind = metadata_kind(LLVMBasicBlockAsValue(flow_block(flow, header)), "llvm.loop");
    g_autoptr(GPtrArray) latches = g_ptr_array_new();
    bool agree = true;
    FOR_EACH_LINK (from, flow->predecessors, header) {
        if (from < header)
            continue;
        g_ptr_array_add(latches, LLVMGetBasicBlockTerminator(flow_block(flow, from)));
        agree &= LLVMGetMetadata(latches->pdata[0], kind) ==
                 LLVMGetMetadata(latches->pdata[latches->len - 1], kind);
    }
    for (unsigned i = 0; !agree && i < latches->len; i++)
        LLVMSetMetadata(latches->pdata[i], kind, NULL);
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    bool changed = true;
    for (unsigned round = 0; changed; round++) {
        g_autoptr(Flow) flow = flow_prune(function);
        changed = false;
        for (unsigned place = 0; round > 0 && place < flow->blocks->len; place++)
            drop_clashing_promises(flow, place);
        /* From the entry down, so that no instruction of a long chain moves twice. */
        for (unsigned place = 0; round < MOST_ROUNDS && place < flow->blocks->len; place++)
            if (place == 0 || LLVMGetFirstUse(LLVMBasicBlockAsValue(flow_block(flow, place))))
                changed |= clean_block(flow_block(flow, place));
        if (!changed)
            flow_lay_out(flow);
    }
}

const Step step_clean = {"clean", "Removes useless control flow", .run_function = run,
                         .letter = 'n'};
