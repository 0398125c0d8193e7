/* A reading walks back to the definitions and leaves a phi at each join on the way, as in Braun et
 * al., "Simple and Efficient Construction of Static Single Assignment Form". */
#include "ir/variable.h"

#include "ir/edit.h"

struct Variable {
    const Flow *flow;
    LLVMTypeRef type;
    GHashTable *definitions; /* By block. */
    GHashTable *joins;       /* Block to the phi that we gave it. */
    GPtrArray *phis;
};

Variable *variable_new(const Flow *flow, LLVMTypeRef type) {
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){flow, type, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                           g_ptr_array_new()};
    return variable;
}

void variable_define(Variable *variable, LLVMBasicBlockRef block, LLVMValueRef value) {
    g_hash_table_insert(variable->definitions, block, value);
}

static LLVMValueRef definition_in(const Variable *variable, unsigned place) {
    return g_hash_table_lookup(variable->definitions, flow_block(variable->flow, place));
}

/* May leave a new phi empty. */
static LLVMValueRef look_back(Variable *variable, unsigned place) {
    const Flow *flow = variable->flow;
    while (links_count(flow->predecessors, place) == 1) {
        place = links_first(flow->predecessors, place);
        if (definition_in(variable, place))
            return definition_in(variable, place);
    }
    if (place == 0)
        return LLVMGetPoison(variable->type);
    LLVMValueRef phi = g_hash_table_lookup(variable->joins, flow_block(flow, place));
    if (!phi) {
        phi = phi_new(flow_block(flow, place), variable->type);
        g_hash_table_insert(variable->joins, flow_block(flow, place), phi);
        g_ptr_array_add(variable->phis, phi);
    }
    return phi;
}

LLVMValueRef variable_on_entry(Variable *variable, LLVMBasicBlockRef block) {
    const Flow *flow = variable->flow;
    unsigned filled = variable->phis->len;
    LLVMValueRef value = look_back(variable, flow_place(flow, block));
    while (filled < variable->phis->len) {
        LLVMValueRef phi = variable->phis->pdata[filled++];
        unsigned join = flow_place(flow, LLVMGetInstructionParent(phi));
        FOR_EACH_LINK (from, flow->predecessors, join) {
            LLVMValueRef defined = definition_in(variable, from);
            phi_add(phi, defined ? defined : look_back(variable, from), flow_block(flow, from));
        }
    }
    return value;
}

static bool remove_copies(GPtrArray *phis) {
    bool changed = false;
    for (unsigned i = phis->len; i-- > 0;) {
        LLVMValueRef only = phis->pdata[i] ? phi_only_value(phis->pdata[i]) : NULL;
        if (only)
            instruction_replace(g_steal_pointer(&phis->pdata[i]), only);
        changed |= only != NULL;
    }
    return changed;
}

void variable_finish(Variable *variable) {
    while (remove_copies(variable->phis))
        continue;
    g_hash_table_unref(variable->definitions);
    g_hash_table_unref(variable->joins);
    g_ptr_array_unref(variable->phis);
    g_free(variable);
}
