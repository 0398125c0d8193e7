/* A fixed load is stale if the nest overwrites it under another name. The test for overlap finds
 * that out, but only after all the loads, so until then none may rely on one that can be stale. */
#include "loops/nest/ahead.h"

#include "loops/nest/inputs.h"

bool is_done_ahead(const Nest *nest, LLVMValueRef instruction) {
    return value_may_trap(instruction) && nature_of(nest, instruction) == NATURE_FIXED;
}

/* A header runs whenever its loop is entered. NULL for that of the outermost. */
static const Block *entry_of(const Nest *nest, LLVMValueRef instruction) {
    const Block *block = nest_home(nest, instruction);
    return block->block == block->level->header ? nest_block(nest, block->level->preheader) : block;
}

Set ahead_reach(const Nest *nest, LLVMValueRef instruction) {
    const Block *entry = entry_of(nest, instruction);
    return set_shadow(entry ? entry->domain : nest->universe, 0);
}

static bool is_before(const Nest *nest, const Block *block, LLVMValueRef instruction) {
    return !block || nest_order(nest, LLVMGetBasicBlockTerminator(block->block)) <
                         nest_order(nest, instruction);
}

Set ahead_breaches(const Nest *nest, LLVMValueRef instruction) {
    Set breaches = set_none(nest->universe);
    const Block *entry = entry_of(nest, instruction);
    FOR_EACH_ITEM (const Demand, demand, nest->demands) {
        Affine bound;
        if (!entry || !is_before(nest, demand->block, LLVMGetFirstInstruction(entry->block)) ||
            !polynomial_to_affine(&demand->bound, &bound))
            continue;
        Set where = demand->block ? set_and(demand->block->domain, demand->where) : demand->where;
        breaches = set_or(breaches, set_shadow(set_where_negative(where, bound), 0));
    }
    return breaches;
}

static LLVMValueRef node_operand(LLVMValueRef node, unsigned index) {
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, operands);
    return operands[index];
}

/* Whether the language lets it touch an object of another type. */
static bool may_pun(LLVMValueRef access) {
    static const char CHARACTER[] = "omnipotent char";
    LLVMValueRef tag = LLVMGetMetadata(access, metadata_kind(access, "tbaa"));
    unsigned length = 0;
    const char *name = tag ? LLVMGetMDString(node_operand(node_operand(tag, 1), 0), &length) : NULL;
    return !name || (length == strlen(CHARACTER) && memcmp(name, CHARACTER, length) == 0);
}

typedef struct {
    Nest *nest;
    GPtrArray *loads, *stores;
} Traffic;

static bool may_be_stale(const Traffic *traffic, LLVMValueRef load) {
    FOR_EACH_ITEM (struct LLVMOpaqueValue, store, traffic->stores)
        if ((LLVMTypeOf(LLVMGetOperand(store, 0)) == LLVMTypeOf(load) || may_pun(store) ||
             may_pun(load)) &&
            !origins_are_distinct(pointer_origin(LLVMGetOperand(store, 1)),
                                  pointer_origin(LLVMGetOperand(load, 0))))
            return true;
    return false;
}

static bool holds_stale(const Traffic *traffic, LLVMValueRef value, GHashTable *seen) {
    if (!nest_home(traffic->nest, value) || !g_hash_table_add(seen, value))
        return false;
    bool holds = LLVMIsALoadInst(value) && may_be_stale(traffic, value);
    for (unsigned i = 0; !holds && i < argument_count(value); i++)
        holds = holds_stale(traffic, LLVMGetOperand(value, i), seen);
    return holds;
}

static bool precedes_all_stores(const Traffic *traffic, LLVMValueRef load) {
    const Nest *nest = traffic->nest;
    FOR_EACH_ITEM (struct LLVMOpaqueValue, store, traffic->stores)
        if (nest_order(nest, store) < nest_order(nest, load) ||
            !flow_dominates(nest->flow, LLVMGetInstructionParent(load),
                            LLVMGetInstructionParent(store)))
            return false;
    return true;
}

static bool is_sure(const Traffic *traffic, LLVMValueRef load) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool relies = holds_stale(traffic, LLVMGetOperand(load, 0), seen);
    uint64_t symbols = set_symbols(ahead_reach(traffic->nest, load));
    FOR_EACH_ITEM (const Input, input, traffic->nest->inputs)
        relies |= input->symbol && (symbols >> input->symbol & 1) &&
                  holds_stale(traffic, input->value, seen);
    return !relies || precedes_all_stores(traffic, load);
}

/* The structure, if it reads a field; otherwise its own address. */
static LLVMValueRef object_of(LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    while (opcode_of(pointer) == LLVMGetElementPtr && operand_count(pointer) == 3 &&
           LLVMIsNull(LLVMGetOperand(pointer, 1)) &&
           LLVMGetTypeKind(LLVMGetGEPSourceElementType(pointer)) == LLVMStructTypeKind)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static bool is_vouched_for(const Traffic *traffic, const GPtrArray *sure, LLVMValueRef load) {
    const Nest *nest = traffic->nest;
    bool is_so = pointer_is_variable(object_of(load));
    FOR_EACH_ITEM (struct LLVMOpaqueValue, other, sure)
        is_so = is_so || other == load ||
                (values_are_alike(nest, object_of(load), object_of(other)) &&
                 set_is_subset(ahead_reach(nest, load), ahead_reach(nest, other)));
    return is_so;
}

void ahead_check(Nest *nest) {
    Traffic traffic = {nest, realm_list(nest->realm), realm_list(nest->realm)};
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (access, block->block)
            if (LLVMIsAStoreInst(access) ||
                (LLVMIsALoadInst(access) && is_done_ahead(nest, access)))
                g_ptr_array_add(LLVMIsAStoreInst(access) ? traffic.stores : traffic.loads, access);
    GPtrArray *sure = realm_list(nest->realm);
    FOR_EACH_ITEM (struct LLVMOpaqueValue, load, traffic.loads)
        if (is_sure(&traffic, load))
            g_ptr_array_add(sure, load);
    FOR_EACH_ITEM (struct LLVMOpaqueValue, load, traffic.loads)
        if (!is_vouched_for(&traffic, sure, load))
            nest_decline(nest, "it reads through a size or a pointer that it may have overwritten");
}
