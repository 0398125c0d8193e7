/* Hash-based value numbering, with constant folding and algebraic identities, over one block or
 * over a tree of blocks that have one predecessor each (Cooper and Torczon, "Engineering a
 * Compiler"). */
#include "ir/edit.h"
#include "ir/likeness.h"
#include "ir/memory.h"
#include "passes/classic/values.h"
#include "passes/step.h"

/* `tables` has one for each block; `parents` gives the block whose table each inherits, or itself.
 */
static LLVMValueRef look_up(const GPtrArray *tables, const unsigned *parents, unsigned place,
                            GBytes *key) {
    for (;; place = parents[place]) {
        LLVMValueRef found = g_hash_table_lookup(tables->pdata[place], key);
        if (found || parents[place] == place)
            return found;
    }
}

static void number_block(const Flow *flow, Naming naming, const GPtrArray *tables,
                         const unsigned *parents, unsigned place) {
    FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place)) {
        if (!value_is_expression(instruction))
            continue;
        LLVMValueRef simpler = value_simplify(naming, instruction);
        if (simpler) {
            instruction_replace(instruction, simpler);
            continue;
        }
        g_autoptr(GBytes) key = value_key(naming, instruction);
        LLVMValueRef earlier = look_up(tables, parents, place, key);
        if (earlier) {
            instruction_share_promises(earlier, instruction);
            instruction_replace(instruction, earlier);
        } else {
            g_hash_table_insert(tables->pdata[place], g_steal_pointer(&key), instruction);
        }
    }
}

static void number_function(LLVMValueRef function, bool extended) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autoptr(GHashTable) versions = memory_versions(flow);
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autofree unsigned *parents = g_new(unsigned, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        bool inherits = extended && links_count(flow->predecessors, place) == 1;
        parents[place] = inherits ? links_first(flow->predecessors, place) : place;
        g_ptr_array_add(tables, value_table_new());
        number_block(flow, (Naming){NULL, versions}, tables, parents, place);
    }
}

static void run_local(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)values, (void)target;
    number_function(function, false);
}

static void run_extended(LLVMValueRef function, const uint8_t *values, const Target *target) {
    (void)values, (void)target;
    number_function(function, true);
}

const Step step_number_local = {"number-local", "Local value numbering", .run_function = run_local,
                                .letter = 'u'};
const Step step_number_extended = {"number-extended", "Value numbering over extended blocks",
                                   .run_function = run_extended, .letter = 'y'};
