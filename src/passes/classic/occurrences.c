/* The local facts of code motion. A load or a division can trap, so it may move neither above
 * something that might not return nor round a loop that might not end. */
#include "passes/classic/occurrences.h"

#include "ir/edit.h"
#include "ir/loop.h"
#include "ir/memory.h"
#include "passes/classic/values.h"

/* Bits in each of the analysis's tables. The expressions past that stay where they are. */
enum { MOST_BITS = 1 << 27 };

/* What the instructions of a block do to memory, and where. */
typedef struct {
    GArray *writes; /* Effect. */
    bool is_barrier;
} Footprint;

static void footprint_clear(void *footprint) {
    g_array_unref(((Footprint *)footprint)->writes);
}

/* The context of each Occurrence, in step with them. */
typedef struct {
    unsigned writes_before;
    bool after_barrier;
} Setting;

typedef struct {
    Expression expression;
    GArray *settings;
} Candidate;

static void candidate_free(void *data) {
    Candidate *candidate = data;
    g_array_unref(candidate->expression.occurrences);
    g_array_unref(candidate->settings);
    g_free(candidate);
}

/* An invoke's result exists on one of its edges only. */
static bool may_move(LLVMValueRef instruction) {
    if (!value_is_expression(instruction))
        return false;
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (LLVMIsATerminatorInst(LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static void scan_block(const Flow *flow, unsigned place, GHashTable *table, GPtrArray *candidates,
                       Footprint *footprint) {
    *footprint = (Footprint){g_array_new(false, false, sizeof(Effect))};
    FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place)) {
        if (!may_move(instruction)) {
            Effect effect = instruction_effect(instruction);
            if (effect.writes)
                g_array_append_val(footprint->writes, effect);
            footprint->is_barrier |= effect.is_barrier;
            continue;
        }
        g_autoptr(GBytes) key = value_key((Naming){}, instruction);
        Candidate *candidate = g_hash_table_lookup(table, key);
        if (!candidate) {
            candidate = g_new(Candidate, 1);
            *candidate = (Candidate){{g_array_new(false, false, sizeof(Occurrence))},
                                     g_array_new(false, false, sizeof(Setting))};
            g_hash_table_insert(table, g_steal_pointer(&key), candidate);
            g_ptr_array_add(candidates, candidate);
        }
        g_array_append_vals(candidate->expression.occurrences, &(Occurrence){instruction, place},
                            1);
        g_array_append_vals(candidate->settings,
                            &(Setting){footprint->writes->len, footprint->is_barrier}, 1);
    }
    FOR_EACH_LINK (next, flow->successors, place)
        footprint->is_barrier |= next <= place;
}

static bool has_operand_from(LLVMValueRef instruction, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instruction, i));
        if (operand && LLVMGetInstructionParent(operand) == block)
            return true;
    }
    return false;
}

static bool could_gain(const Flow *flow, const Loops *loops, const Expression *expression) {
    const Occurrence *first = occurrence_at(expression, 0);
    return expression->occurrences->len > 1 ||
           (loops->depths[first->place] > 0 &&
            !has_operand_from(first->instruction, flow_block(flow, first->place)));
}

/* The writes of a block, from one to before another, that change what an expression reads. */
typedef struct {
    bool reads;
    LLVMValueRef tag;
} Reader;

static bool is_overwritten(Reader reader, const Footprint *footprint, unsigned from, unsigned to) {
    for (unsigned i = from; reader.reads && i < MIN(to, footprint->writes->len); i++)
        if (effect_touches(g_array_index(footprint->writes, Effect, i), reader.tag))
            return true;
    return false;
}

static void note_obstacles(const Facts *facts, unsigned index, LLVMValueRef model, Reader reader,
                           const Footprint *footprints) {
    for (unsigned i = 0; i < operand_count(model); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(model, i));
        if (operand) {
            unsigned place = flow_place(facts->flow, LLVMGetInstructionParent(operand));
            sets_add(facts->killed, place, index);
            sets_add(facts->opaque, place, index);
        }
    }
    if (instruction_is_pure(model))
        return;
    for (unsigned place = 0; place < facts->flow->blocks->len; place++) {
        bool is_killed = is_overwritten(reader, &footprints[place], 0, G_MAXUINT);
        if (is_killed)
            sets_add(facts->killed, place, index);
        if (is_killed || footprints[place].is_barrier)
            sets_add(facts->opaque, place, index);
    }
}

static void note_occurrences(const Facts *facts, unsigned index, const Candidate *candidate,
                             Reader reader, const Footprint *footprints) {
    Occurrence *all = (Occurrence *)candidate->expression.occurrences->data;
    const Setting *settings = (const Setting *)candidate->settings->data;
    for (unsigned i = 0; i < candidate->settings->len; i++) {
        Occurrence *at = &all[i];
        const Footprint *footprint = &footprints[at->place];
        unsigned writes = settings[i].writes_before;
        if (i == 0 || all[i - 1].place != at->place)
            at->is_first_good =
                !is_overwritten(reader, footprint, 0, writes) &&
                !has_operand_from(at->instruction, flow_block(facts->flow, at->place));
        else if (!is_overwritten(reader, footprint, settings[i - 1].writes_before, writes))
            at->repeats = all[i - 1].repeats ? all[i - 1].repeats : all[i - 1].instruction;
        if (at->is_first_good &&
            (!settings[i].after_barrier || instruction_is_pure(at->instruction)))
            sets_add(facts->exposed, at->place, index);
        if (!is_overwritten(reader, footprint, writes, G_MAXUINT))
            sets_add(facts->left, at->place, index);
    }
}

static Facts gather_facts(const Flow *flow, const GPtrArray *candidates,
                          const Footprint *footprints) {
    unsigned count = candidates->len;
    Facts facts = {flow,
                   count,
                   sets_new(flow, count, false),
                   sets_new(flow, count, false),
                   sets_new(flow, count, false),
                   sets_new(flow, count, false)};
    for (unsigned index = 0; index < count; index++) {
        const Candidate *candidate = candidates->pdata[index];
        LLVMValueRef model = occurrence_at(&candidate->expression, 0)->instruction;
        Reader reader = LLVMIsALoadInst(model) ? (Reader){true, load_tag(model)} : (Reader){};
        note_obstacles(&facts, index, model, reader, footprints);
        note_occurrences(&facts, index, candidate, reader, footprints);
    }
    facts.available = dataflow_propagate(flow, (Problem){false, true, facts.left, facts.killed});
    facts.anticipated =
        dataflow_propagate(flow, (Problem){true, true, facts.exposed, facts.opaque});
    return facts;
}

Survey *survey_take(const Flow *flow) {
    g_autoptr(GHashTable) table = value_table_new();
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GArray) footprints = g_array_new(false, false, sizeof(Footprint));
    g_array_set_clear_func(footprints, footprint_clear);
    g_array_set_size(footprints, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        scan_block(flow, place, table, all, &g_array_index(footprints, Footprint, place));

    g_autoptr(Loops) loops = loops_find(flow);
    Survey *survey = g_new(Survey, 1);
    survey->expressions = g_ptr_array_new_with_free_func(candidate_free);
    for (unsigned i = 0; i < all->len; i++) {
        if ((size_t)survey->expressions->len * flow->blocks->len < MOST_BITS &&
            could_gain(flow, loops, all->pdata[i]))
            g_ptr_array_add(survey->expressions, all->pdata[i]);
        else
            candidate_free(all->pdata[i]);
    }
    survey->facts = gather_facts(flow, survey->expressions, (const Footprint *)footprints->data);
    return survey;
}

void survey_free(Survey *survey) {
    const Facts *facts = &survey->facts;
    Sets *all[] = {facts->exposed, facts->opaque,    facts->left,
                   facts->killed,  facts->available, facts->anticipated};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
    g_ptr_array_unref(survey->expressions);
    g_free(survey);
}
