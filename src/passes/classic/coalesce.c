/* Copy coalescing. SSA form has no copy instruction, but it has these: a phi, or a web of them,
 * that carries one value; a phi that repeats another; and an address with no offset. */
#include "ir/components.h"
#include "ir/edit.h"
#include "passes/classic/values.h"
#include "passes/step.h"

static bool is_phi(LLVMValueRef instruction) {
    return LLVMIsAPHINode(instruction);
}

static void coalesce_web(LLVMValueRef *phis, unsigned count, void *unused) {
    g_autoptr(GHashTable) web = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < count; i++)
        g_hash_table_add(web, phis[i]);
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned at = 0; at < LLVMCountIncoming(phis[i]); at++) {
            LLVMValueRef input = LLVMGetIncomingValue(phis[i], at);
            if (g_hash_table_contains(web, input))
                continue;
            if (only && input != only)
                return;
            only = input;
        }
    }
    for (unsigned i = 0; only && i < count; i++) {
        LLVMReplaceAllUsesWith(phis[i], only);
        g_ptr_array_add(unused, phis[i]);
    }
}

static LLVMValueRef find_source(LLVMValueRef instruction) {
    if (LLVMIsAPHINode(instruction))
        return phi_only_value(instruction);
    if (!LLVMIsAGetElementPtrInst(instruction) && !LLVMIsABitCastInst(instruction))
        return NULL;
    for (unsigned i = 1; i < operand_count(instruction); i++)
        if (!LLVMIsNull(LLVMGetOperand(instruction, i)))
            return NULL;
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    return LLVMTypeOf(source) == LLVMTypeOf(instruction) ? source : NULL;
}

static bool coalesce_copies(LLVMBasicBlockRef block) {
    bool changed = false;
    FOR_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef source = find_source(instruction);
        if (source)
            instruction_replace(instruction, source);
        changed |= source != NULL;
    }
    return changed;
}

/* Erases nothing until the end: keys name phis, and an address can be used again. */
static bool coalesce_twins(LLVMBasicBlockRef block) {
    g_autoptr(GHashTable) table = value_table_new();
    g_autoptr(GPtrArray) unused =
        g_ptr_array_new_with_free_func((GDestroyNotify)LLVMInstructionEraseFromParent);
    FOR_EACH_PHI (phi, block) {
        g_autoptr(GBytes) key = value_key((Naming){}, phi);
        LLVMValueRef twin = g_hash_table_lookup(table, key);
        if (twin) {
            LLVMReplaceAllUsesWith(phi, twin);
            g_ptr_array_add(unused, phi);
        } else {
            g_hash_table_insert(table, g_steal_pointer(&key), phi);
        }
    }
    return unused->len > 0;
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    for (bool changed = true; changed;) {
        g_autoptr(GPtrArray) unused =
            g_ptr_array_new_with_free_func((GDestroyNotify)LLVMInstructionEraseFromParent);
        components_visit(flow, is_phi, coalesce_web, unused);
        changed = unused->len > 0;
        g_ptr_array_set_size(unused, 0);
        for (unsigned place = 0; place < flow->blocks->len; place++) {
            changed |= coalesce_copies(flow_block(flow, place));
            changed |= coalesce_twins(flow_block(flow, place));
        }
    }
}

const Step step_coalesce = {"coalesce",
                            "Removes copies: phis that carry one value or repeat another",
                            .run_function = run, .letter = 's'};
