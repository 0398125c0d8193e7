/* Peels the first iteration of each innermost loop. LLVM's own peeling cannot be had without its
 * unroller, which also rotates, simplifies and unrolls. */
#include "ir/edit.h"
#include "ir/loop.h"
#include "ir/variable.h"
#include "passes/step.h"
#include "support/words.h"

/* Instructions. */
enum { LARGEST_LOOP = 4000 };

typedef struct {
    GPtrArray *blocks;  /* The header first. */
    GHashTable *copies; /* The loop's blocks and instructions, to the first iteration's. */
    GHashTable *inside; /* The blocks of both. */
} Peeling;

static void peeling_free(void *data) {
    Peeling *peeling = data;
    g_ptr_array_unref(peeling->blocks);
    g_hash_table_unref(peeling->copies);
    g_hash_table_unref(peeling->inside);
    g_free(peeling);
}

/* Two copies of a scope's declaration would promise too much about aliasing. */
static bool may_be_copied(LLVMValueRef instruction) {
    static const char *const forbidding[] = {"noduplicate", "convergent", "returns_twice"};
    LLVMValueRef callee = direct_callee(instruction);
    bool calls = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
    for (size_t i = 0; calls && i < G_N_ELEMENTS(forbidding); i++)
        if (call_has_attribute(instruction, forbidding[i]))
            return false;
    return !LLVMIsAAllocaInst(instruction) && !LLVMIsAIndirectBrInst(instruction) &&
           !LLVMIsACallBrInst(instruction) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMTokenTypeKind &&
           !(callee && word_matches(value_name(callee), "llvm.experimental.noalias.* llvm.coro.*"));
}

static bool may_be_peeled(const GPtrArray *blocks) {
    unsigned size = 0;
    for (unsigned i = 0; i < blocks->len; i++) {
        if (block_has_address(blocks->pdata[i]))
            return false;
        FOR_EACH_INSTRUCTION (instruction, blocks->pdata[i])
            if (++size > LARGEST_LOOP || !may_be_copied(instruction))
                return false;
    }
    return true;
}

static void *copy_of(const Peeling *peeling, void *original) {
    void *copy = g_hash_table_lookup(peeling->copies, original);
    return copy ? copy : original;
}

/* Operands and phis are left for later, when all the copies exist. */
static void copy_block(const Peeling *peeling, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef copy = LLVMInsertBasicBlockInContext(
        value_context(LLVMBasicBlockAsValue(block)), peeling->blocks->pdata[0], "");
    g_hash_table_insert(peeling->copies, block, copy);
    g_hash_table_add(peeling->inside, block);
    g_hash_table_add(peeling->inside, copy);
    g_auto(LLVMBuilderRef) builder =
        LLVMCreateBuilderInContext(value_context(LLVMBasicBlockAsValue(block)));
    LLVMPositionBuilderAtEnd(builder, copy);
    FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef twin = LLVMIsAPHINode(instruction)
                                ? LLVMBuildPhi(builder, LLVMTypeOf(instruction), "")
                                : LLVMInstructionClone(instruction);
        if (!LLVMIsAPHINode(twin))
            instruction_insert(twin, copy, NULL);
        g_hash_table_insert(peeling->copies, instruction, twin);
    }
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(copy);
    LLVMSetMetadata(exit, metadata_kind(exit, "llvm.loop"), NULL);
}

/* The copy of the header takes the entries from outside; its back edges lead to the loop. */
static void connect_block(const Peeling *peeling, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef header = peeling->blocks->pdata[0];
    FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef twin = copy_of(peeling, instruction);
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            LLVMValueRef value =
                operand == LLVMBasicBlockAsValue(header) ? operand : copy_of(peeling, operand);
            if (!LLVMIsAPHINode(instruction)) {
                LLVMSetOperand(twin, i, value);
                continue;
            }
            LLVMBasicBlockRef from = copy_of(peeling, LLVMGetIncomingBlock(instruction, i));
            if (block != header || !g_hash_table_contains(peeling->inside, from))
                LLVMAddIncoming(twin, &value, &from, 1);
        }
    }
}

static void join_successors(const Peeling *peeling, LLVMBasicBlockRef block) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef copy = copy_of(peeling, block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(exit, i);
        if (next != peeling->blocks->pdata[0] && g_hash_table_contains(peeling->inside, next))
            continue;
        FOR_EACH_PHI (phi, next) {
            LLVMValueRef value = copy_of(peeling, phi_value(phi, block));
            LLVMAddIncoming(phi, &value, &copy, 1);
        }
    }
}

static void enter_through_copy(const Peeling *peeling) {
    LLVMBasicBlockRef header = peeling->blocks->pdata[0];
    g_autoptr(GArray) jumps = value_readings(LLVMBasicBlockAsValue(header));
    for (unsigned i = 0; i < jumps->len; i++) {
        LLVMBasicBlockRef from = g_array_index(jumps, Reading, i).block;
        if (g_hash_table_contains(peeling->inside, from))
            continue;
        block_redirect(from, header, copy_of(peeling, header));
        FOR_EACH_PHI (phi, header) {
            LLVMValueRef twin = copy_of(peeling, phi);
            g_hash_table_remove(peeling->copies, phi);
            g_hash_table_insert(peeling->copies, phi_without(phi, from), twin);
        }
    }
}

/* NULL if the loop must stay as it is. */
static Peeling *peel(const Flow *flow, const NaturalLoop *loop) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    for (unsigned i = 0; i < loop->places->len; i++)
        g_ptr_array_add(blocks, flow_block(flow, g_array_index(loop->places, unsigned, i)));
    if (!loop->is_innermost || !may_be_peeled(blocks))
        return NULL;
    Peeling *peeling = g_new(Peeling, 1);
    *peeling = (Peeling){g_ptr_array_ref(blocks), g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL)};
    for (unsigned i = 0; i < blocks->len; i++)
        copy_block(peeling, blocks->pdata[i]);
    for (unsigned i = 0; i < blocks->len; i++)
        connect_block(peeling, blocks->pdata[i]);
    for (unsigned i = 0; i < blocks->len; i++)
        join_successors(peeling, blocks->pdata[i]);
    enter_through_copy(peeling);
    return peeling;
}

/* After the loop, a value of it may now come from either iteration. */
static void mend_uses(const Flow *flow, const Peeling *peeling, LLVMValueRef value) {
    g_autoptr(GArray) readings = value_readings(value);
    g_autoptr(Variable) variable = NULL;
    for (unsigned i = 0; i < readings->len; i++) {
        Reading reading = g_array_index(readings, Reading, i);
        if (g_hash_table_contains(peeling->inside, reading.block))
            continue;
        if (!variable) {
            LLVMValueRef twin = copy_of(peeling, value);
            variable = variable_new(flow, LLVMTypeOf(value));
            variable_define(variable, LLVMGetInstructionParent(value), value);
            variable_define(variable, LLVMGetInstructionParent(twin), twin);
        }
        LLVMSetOperand(reading.user, reading.operand, variable_on_entry(variable, reading.block));
    }
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) before = flow_prune(function);
    g_autoptr(Loops) loops = loops_find(before);
    g_autoptr(GPtrArray) peelings = g_ptr_array_new_with_free_func(peeling_free);
    for (unsigned i = 0; i < loops->all->len; i++) {
        Peeling *peeling = peel(before, &g_array_index(loops->all, NaturalLoop, i));
        if (peeling)
            g_ptr_array_add(peelings, peeling);
    }
    g_autoptr(Flow) after = flow_new(function);
    for (unsigned i = 0; i < peelings->len; i++) {
        const Peeling *peeling = peelings->pdata[i];
        for (unsigned at = 0; at < peeling->blocks->len; at++)
            FOR_EACH_INSTRUCTION (value, peeling->blocks->pdata[at])
                if (g_hash_table_contains(peeling->copies, value))
                    mend_uses(after, peeling, value);
    }
    flow_lay_out(after);
}

const Step step_peel = {"peel", "Peels the first iteration of each innermost loop",
                        .run_function = run, .letter = 'p'};
