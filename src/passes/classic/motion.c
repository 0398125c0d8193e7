/* In SSA form an expression is killed where an operand is defined. So each round moves one level of
 * a nest of expressions, and rounds go on until nothing is left to remove. */
#include "passes/classic/motion.h"

#include "ir/edit.h"
#include "ir/likeness.h"
#include "ir/variable.h"
#include "passes/classic/occurrences.h"
#include "passes/classic/partition.h"

enum { MOST_ROUNDS = 16 };

static void share_promises(const Expression *expression) {
    LLVMValueRef model = occurrence_at(expression, 0)->instruction;
    for (unsigned i = 1; i < expression->occurrences->len; i++)
        instruction_share_promises(model, occurrence_at(expression, i)->instruction);
    for (unsigned i = 1; i < expression->occurrences->len; i++)
        instruction_share_promises(occurrence_at(expression, i)->instruction, model);
}

/* A loop without an exit anticipates everything, even where the operands do not exist. */
static bool operands_reach(const Flow *flow, LLVMValueRef model, unsigned place) {
    for (unsigned i = 0; i < operand_count(model); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(model, i));
        if (operand &&
            !flow_dominates(flow, LLVMGetInstructionParent(operand), flow_block(flow, place)))
            return false;
    }
    return true;
}

/* The instruction to insert before, or NULL. `splits` has the blocks put on edges so far. */
static LLVMValueRef find_point(const Flow *flow, const Insertion *insertion, GHashTable *splits) {
    LLVMBasicBlockRef from = flow_block(flow, insertion->from);
    bool on_edge = insertion->to != ALL_EDGES && links_count(flow->successors, insertion->from) > 1;
    if (on_edge && links_count(flow->predecessors, insertion->to) == 1)
        return block_body(flow_block(flow, insertion->to));
    if (!block_is_redirectable(from))
        return NULL;
    if (!on_edge)
        return LLVMGetBasicBlockTerminator(from);
    void *edge = GSIZE_TO_POINTER((size_t)insertion->from * flow->blocks->len + insertion->to);
    if (!g_hash_table_contains(splits, edge))
        g_hash_table_insert(splits, edge, edge_split(from, flow_block(flow, insertion->to)));
    return LLVMGetBasicBlockTerminator(g_hash_table_lookup(splits, edge));
}

static bool insert(const Survey *survey, const GArray *insertions) {
    const Flow *flow = survey->facts.flow;
    g_autoptr(GHashTable) splits = g_hash_table_new(NULL, NULL);
    bool changed = false;
    for (unsigned i = 0; i < insertions->len; i++) {
        const Insertion *insertion = &g_array_index(insertions, Insertion, i);
        for (uint64_t bits = insertion->bits; bits; bits &= bits - 1) {
            unsigned index = insertion->word * BITS_PER_WORD + (unsigned)__builtin_ctzll(bits);
            if (index >= survey->facts.count)
                break;
            const Expression *expression = survey->expressions->pdata[index];
            LLVMValueRef model = occurrence_at(expression, 0)->instruction;
            LLVMValueRef point = operands_reach(flow, model, insertion->from)
                                     ? find_point(flow, insertion, splits)
                                     : NULL;
            if (!point)
                continue;
            share_promises(expression);
            instruction_move_before(LLVMInstructionClone(model), point);
            changed = true;
        }
    }
    return changed;
}

static bool is_redundant(const Facts *facts, unsigned index, const Occurrence *occurrence) {
    return occurrence->is_first_good &&
           (sets_meet(facts->available, facts->flow->predecessors, occurrence->place,
                      index / BITS_PER_WORD, true) >>
            index % BITS_PER_WORD) &
               1;
}

static bool eliminate(const Facts *facts, unsigned index, const Expression *expression) {
    const Occurrence *first = occurrence_at(expression, 0);
    const Occurrence *end = first + expression->occurrences->len;
    bool gains = false;
    for (const Occurrence *at = first; at < end; at++)
        gains |= at->repeats || is_redundant(facts, index, at);
    if (!gains)
        return false;
    share_promises(expression);
    g_autoptr(Variable) variable = variable_new(facts->flow, LLVMTypeOf(first->instruction));
    for (const Occurrence *at = first; at < end; at++) {
        if (at->repeats)
            instruction_replace(at->instruction, at->repeats);
        else if (!is_redundant(facts, index, at))
            variable_define(variable, flow_block(facts->flow, at->place), at->instruction);
    }
    for (const Occurrence *at = first; at < end; at++)
        if (is_redundant(facts, index, at) && !LLVMGetFirstUse(at->instruction))
            LLVMInstructionEraseFromParent(at->instruction);
        else if (is_redundant(facts, index, at))
            instruction_replace(at->instruction,
                                variable_on_entry(variable, flow_block(facts->flow, at->place)));
    return true;
}

/* Replaces *flow if it inserts anything. False if nothing was removed. */
static bool run_round(LLVMValueRef function, Flow **flow, Placement place) {
    g_autoptr(Survey) survey = survey_take(*flow);
    g_autoptr(GArray) insertions = g_array_new(false, false, sizeof(Insertion));
    place(&survey->facts, insertions);
    if (insert(survey, insertions)) {
        survey_free(survey);
        flow_free(*flow);
        survey = survey_take(*flow = flow_new(function));
    }
    bool changed = false;
    for (unsigned index = 0; index < survey->facts.count; index++)
        changed |= eliminate(&survey->facts, index, survey->expressions->pdata[index]);
    return changed;
}

void motion_run(LLVMValueRef function, Placement place) {
    g_autoptr(Flow) flow = flow_prune(function);
    values_rename(flow);
    for (unsigned round = 0; round < MOST_ROUNDS && run_round(function, &flow, place); round++)
        continue;
    flow_lay_out(flow);
}
