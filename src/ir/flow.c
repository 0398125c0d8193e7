/* Dominators by the iteration of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
 */
#include "ir/flow.h"

typedef struct {
    LLVMBasicBlockRef block;
    unsigned visited; /* Successors. */
} Frame;

GPtrArray *flow_order(LLVMValueRef function, bool from_last) {
    g_autoptr(GPtrArray) postorder = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Frame));
    g_array_append_vals(stack, &(Frame){LLVMGetEntryBasicBlock(function)}, 1);
    while (stack->len) {
        Frame *top = &g_array_index(stack, Frame, stack->len - 1);
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(top->block);
        unsigned count = LLVMGetNumSuccessors(exit);
        if (top->visited == count) {
            g_ptr_array_add(postorder, top->block);
            g_array_set_size(stack, stack->len - 1);
            continue;
        }
        unsigned which = top->visited++;
        LLVMBasicBlockRef next = LLVMGetSuccessor(exit, from_last ? count - 1 - which : which);
        if (g_hash_table_add(seen, next))
            g_array_append_vals(stack, &(Frame){next}, 1);
    }
    GPtrArray *order = g_ptr_array_sized_new(postorder->len);
    for (unsigned i = postorder->len; i-- > 0;)
        g_ptr_array_add(order, postorder->pdata[i]);
    return order;
}

bool flow_reaches(const Flow *flow, LLVMBasicBlockRef block) {
    return g_hash_table_contains(flow->numbers, block);
}

static unsigned place_of(const Flow *flow, LLVMBasicBlockRef block) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(flow->numbers, block)) - 1;
}

static unsigned common_dominator(const Flow *flow, unsigned a, unsigned b) {
    while (a != b) {
        if (a > b)
            a = flow->dominators[a];
        else
            b = flow->dominators[b];
    }
    return a;
}

bool flow_dominates(const Flow *flow, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    return common_dominator(flow, place_of(flow, above), place_of(flow, below)) ==
           place_of(flow, above);
}

/* Each block narrows its successors' dominators. In reverse postorder it has one by then itself. */
static bool narrow_dominators(const Flow *flow) {
    bool changed = false;
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(flow->blocks->pdata[place]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++) {
            unsigned *dominator = &flow->dominators[place_of(flow, LLVMGetSuccessor(exit, i))];
            unsigned narrowed =
                *dominator == G_MAXUINT ? place : common_dominator(flow, *dominator, place);
            changed |= narrowed != *dominator;
            *dominator = narrowed;
        }
    }
    return changed;
}

Flow *flow_new(LLVMValueRef function) {
    Flow *flow = g_new(Flow, 1);
    flow->blocks = flow_order(function, true);
    flow->numbers = g_hash_table_new(NULL, NULL);
    flow->dominators = g_new(unsigned, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        g_hash_table_insert(flow->numbers, flow->blocks->pdata[place], GUINT_TO_POINTER(place + 1));
        flow->dominators[place] = place == 0 ? 0 : G_MAXUINT;
    }
    while (narrow_dominators(flow))
        continue;
    return flow;
}

void flow_free(Flow *flow) {
    g_ptr_array_unref(flow->blocks);
    g_hash_table_unref(flow->numbers);
    g_free(flow->dominators);
    g_free(flow);
}

LLVMValueRef flow_latest_point(const Flow *flow, const GPtrArray *users) {
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    unsigned place = place_of(flow, LLVMGetInstructionParent(users->pdata[0]));
    for (unsigned i = 0; i < users->len; i++) {
        g_hash_table_add(wanted, users->pdata[i]);
        place = common_dominator(flow, place,
                                 place_of(flow, LLVMGetInstructionParent(users->pdata[i])));
    }
    FOR_EACH_INSTRUCTION (instruction, flow->blocks->pdata[place])
        if (g_hash_table_contains(wanted, instruction))
            return instruction;
    return LLVMGetBasicBlockTerminator(flow->blocks->pdata[place]);
}
