/* A loop's header runs from the first count up to the first at which the loop is left, as in Polly
 * (Grosser, Groesslinger and Lengauer). A branch on data leaves the domain as it is. */
#include "loops/nest/domains.h"

#include "loops/nest/ahead.h"
#include "loops/nest/conditions.h"
#include "loops/nest/counters.h"
#include "loops/nest/inputs.h"
#include "loops/nest/numbers.h"

/* Of sizes and counters, if arithmetic on them is not to overflow. */
enum { FEWEST_BITS = 10 };

static const char BOUNDS_REASON[] = "a loop's bounds are not affine in the counters around it";

const Block *block_dominator(const Nest *nest, const Block *block) {
    if (block->block == block->level->header)
        return NULL;
    const Flow *flow = nest->flow;
    const Block *above =
        nest_block(nest, flow_block(flow, flow->dominators[flow_place(flow, block->block)]));
    return above->level == block->level ? above : nest_block(nest, above->level->preheader);
}

bool block_leads_to(const Nest *nest, const Block *from, const Block *to) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (void *)from);
    for (unsigned i = 0; i < reached->len; i++) {
        const Block *block = reached->pdata[i];
        if (block->block == to->level->latch)
            return false;
        FOR_EACH_LINK (place, nest->flow->successors, flow_place(nest->flow, block->block)) {
            const Block *next = nest_block(nest, flow_block(nest->flow, place));
            if (next && next != to && level_holds(to->level, next->level) &&
                !g_ptr_array_find(reached, next, NULL))
                g_ptr_array_add(reached, (void *)next);
        }
    }
    return true;
}

bool block_branches_on_data(Nest *nest, const Block *block) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block->block);
    return LLVMIsConditional(exit) && !condition_of(nest, LLVMGetCondition(exit), block->level);
}

LLVMValueRef accessed_pointer(const Nest *nest, LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction))
        return LLVMGetOperand(instruction, 1);
    return LLVMIsALoadInst(instruction) && nature_of(nest, instruction) != NATURE_FIXED
               ? LLVMGetOperand(instruction, 0)
               : NULL;
}

/* The points that come later in their loop than one of these. */
static Set after(Set points, unsigned dim) {
    Mapping earlier = mapping_identity();
    earlier.of[dim] = affine_symbol(MOST_DEPTH + dim);
    Affine gap = affine_add(affine_symbol(dim), -1, earlier.of[dim]);
    return set_of_firsts(set_where(set_pull_pairs(points, &earlier), affine_plus(gap, -1)));
}

/* The header's domain has been all from the first count on. */
static bool bound_loop(Nest *nest, const Level *level) {
    Block *header = (Block *)nest_block(nest, level->header);
    const Set *condition = loop_exits(nest, level);
    if (!condition)
        return nest_decline(nest, BOUNDS_REASON);
    unsigned dim = level->depth - 1;
    Set leaves = *condition;
    Set exits = set_and(header->domain, leaves);
    Set sound = set_shadow(exits, dims_below(dim));
    /* A loop that tests at its end must be one that would also have passed a test at its start. */
    if (level->exiting == level->latch) {
        Mapping back = mapping_identity();
        back.of[dim].constant = -1;
        Set firsts = set_minus(header->domain, after(header->domain, dim));
        sound =
            set_minus(sound, set_shadow(set_and(firsts, set_pull(leaves, &back)), dims_below(dim)));
    }
    g_ptr_array_add(nest->demands,
                    NEW(nest->realm, Demand, nest_block(nest, level->preheader),
                        set_minus(set_shadow(header->domain, dims_below(dim)), sound),
                        polynomial_constant(-1)));
    Set runs = set_minus(set_and(header->domain, sound), after(exits, dim));
    FOR_EACH_ITEM (Block, block, nest->blocks)
        if (block->domain.raw && level_holds(level, block->level))
            block->domain = set_and(block->domain, runs);
    return true;
}

static bool enter_loop(Nest *nest, Block *header) {
    const Block *entry = nest_block(nest, header->level->preheader);
    if (entry && entry->is_conditional)
        return nest_decline(nest, "data decide whether a loop runs");
    const Set *counts = counters_define(nest, header->level);
    if (!counts)
        return nest_decline(nest, BOUNDS_REASON);
    header->domain = set_and(entry ? entry->domain : nest->universe, *counts);
    return true;
}

static void join(Nest *nest, Block *block) {
    const Block *above = block_dominator(nest, block);
    if (block_leads_to(nest, above, block)) {
        bool is_body = above->block == above->level->exiting;
        block->domain = is_body
                            ? set_minus(above->domain, edge_domain(nest, above, above->level->exit))
                            : above->domain;
        block->is_conditional = above->is_conditional;
        return;
    }
    block->domain = set_none(nest->universe);
    FOR_EACH_LINK (place, nest->flow->predecessors, flow_place(nest->flow, block->block)) {
        const Block *from = nest_block(nest, flow_block(nest->flow, place));
        block->domain = set_or(block->domain, edge_domain(nest, from, block->block));
        block->is_conditional |= from->is_conditional || block_branches_on_data(nest, from);
    }
}

static void note_data(Nest *nest, LLVMValueRef value, GHashTable *seen) {
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsUndef(value) ||
        !g_hash_table_add(seen, value))
        return;
    const Block *home = nest_home(nest, value);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) {
        nest_decline(nest, "it computes with pointers");
    } else if (nature_of(nest, value) == NATURE_FIXED) {
        input_take(nest, (Input){value, INPUT_DATUM});
    } else if (!LLVMIsALoadInst(value) && !phi_is_counter(nest, value)) {
        bool has_condition =
            LLVMIsASelectInst(value) && condition_of(nest, LLVMGetOperand(value, 0), home->level);
        for (unsigned i = has_condition; i < argument_count(value); i++)
            note_data(nest, LLVMGetOperand(value, i), seen);
    }
}

/* Whether what comes before the block decides where it runs. */
static bool is_foreseeable(const Block *block) {
    for (const Level *level = block->level; level; level = level->outer)
        if (level->exiting == level->latch)
            return false;
    return !block->is_conditional;
}

static void read_instruction(Nest *nest, const Block *block, LLVMValueRef instruction,
                             GHashTable *seen) {
    LLVMValueRef pointer = accessed_pointer(nest, instruction);
    const Number *address = pointer ? number_of(nest, pointer, block->level) : NULL;
    if (pointer && (!address || (address->cases->len && !address->base)))
        nest_decline(nest, "an address is not a linear function of the counters");
    else if (pointer)
        address_count_elements(nest, instruction, pointer, access_bytes(instruction));
    if (is_done_ahead(nest, instruction) && !is_foreseeable(block))
        nest_decline(nest, "it reads a variable under a test of data, or in a do-while loop");
    if (LLVMIsAStoreInst(instruction))
        note_data(nest, LLVMGetOperand(instruction, 0), seen);
    if (LLVMIsABranchInst(instruction) && block_branches_on_data(nest, block))
        note_data(nest, LLVMGetCondition(instruction), seen);
}

void domains_find(Nest *nest) {
    nest->universe = set_universe(nest->realm, MOST_SIZES, nest->depth);
    FOR_EACH_ITEM (Block, block, nest->blocks) {
        const Level *level = block->level;
        if (block->block != level->header)
            join(nest, block);
        else if (!enter_loop(nest, block))
            return;
        if (block->block == level->exiting && !bound_loop(nest, level))
            return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (instruction, block->block)
            read_instruction(nest, block, instruction, seen);
    ahead_check(nest);
    if (nest->bits < FEWEST_BITS)
        nest_decline(nest, "its addresses could overflow");
}
