/* Hash-based value numbering, with constant folding and algebraic identities, over one block or
 * over a tree of blocks that have one predecessor each (Cooper and Torczon, "Engineering a
 * Compiler"). */
#include "ir/edit.h"
#include "ir/likeness.h"
#include "ir/memory.h"
#include "passes/classic/values.h"
#include "passes/step.h"

/* The table may also hold values of blocks that are done with, and do not lead here. */
static void number_block(const Flow *flow, Naming naming, GHashTable *table,
                         LLVMBasicBlockRef block) {
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (!value_is_expression(instruction))
            continue;
        LLVMValueRef simpler = value_simplify(naming, instruction);
        if (simpler) {
            instruction_replace(instruction, simpler);
            continue;
        }
        g_autoptr(GBytes) key = value_key(naming, instruction);
        LLVMValueRef earlier = g_hash_table_lookup(table, key);
        if (earlier && flow_dominates(flow, LLVMGetInstructionParent(earlier), block)) {
            instruction_share_promises(earlier, instruction);
            instruction_replace(instruction, earlier);
        } else {
            g_hash_table_insert(table, g_steal_pointer(&key), instruction);
        }
    }
}

static void number_function(LLVMValueRef function, bool extended) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autoptr(GHashTable) versions = memory_versions(flow);
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autofree unsigned *places = flow_preorder(flow);
    for (unsigned rank = 0; rank < flow->blocks->len; rank++) {
        unsigned place = places[rank];
        bool inherits = extended && links_count(flow->predecessors, place) == 1;
        g_ptr_array_add(
            tables, inherits ? g_hash_table_ref(tables->pdata[flow->ranks[flow->dominators[place]]])
                             : value_table_new());
        number_block(flow, (Naming){NULL, versions}, tables->pdata[rank], flow_block(flow, place));
    }
}

static void run_local(LLVMValueRef function, const uint8_t *, const Target *) {
    number_function(function, false);
}

static void run_extended(LLVMValueRef function, const uint8_t *, const Target *) {
    number_function(function, true);
}

const Step step_number_local = {"number-local", "Local value numbering", .run_function = run_local,
                                .letter = 'u'};
const Step step_number_extended = {"number-extended", "Value numbering over extended blocks",
                                   .run_function = run_extended, .letter = 'y'};
