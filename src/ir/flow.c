/* Dominators by the iteration of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
 */
#include "ir/flow.h"

#include "ir/phi.h"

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

unsigned flow_place(const Flow *flow, LLVMBasicBlockRef block) {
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
    return place_dominates(flow, flow_place(flow, above), flow_place(flow, below));
}

static Links link_successors(const Flow *flow) {
    unsigned count = flow->blocks->len;
    unsigned *starts = g_new0(unsigned, count + 1);
    g_autofree unsigned *last_from = g_new0(unsigned, count);
    GArray *places = g_array_sized_new(false, false, sizeof(unsigned), 2 * count);
    for (unsigned place = 0; place < count; place++) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(flow_block(flow, place));
        for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++) {
            unsigned next = flow_place(flow, LLVMGetSuccessor(exit, i));
            if (last_from[next] != place + 1)
                g_array_append_val(places, next);
            last_from[next] = place + 1;
        }
        starts[place + 1] = places->len;
    }
    return (Links){starts, (unsigned *)g_array_free(places, false)};
}

static Links reverse(Links links, unsigned count) {
    Links reversed = {g_new0(unsigned, count + 2), g_new(unsigned, links.starts[count])};
    for (unsigned i = 0; i < links.starts[count]; i++)
        reversed.starts[links.places[i] + 2]++;
    for (unsigned place = 0; place < count; place++)
        reversed.starts[place + 2] += reversed.starts[place + 1];
    for (unsigned place = 0; place < count; place++)
        FOR_EACH_LINK (next, links, place)
            reversed.places[reversed.starts[next + 1]++] = place;
    return reversed;
}

/* Each block narrows its successors' dominators. In reverse postorder it has one by then itself. */
static bool narrow_dominators(const Flow *flow) {
    bool changed = false;
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        FOR_EACH_LINK (next, flow->successors, place) {
            unsigned *dominator = &flow->dominators[next];
            unsigned narrowed =
                *dominator == G_MAXUINT ? place : common_dominator(flow, *dominator, place);
            changed |= narrowed != *dominator;
            *dominator = narrowed;
        }
    }
    return changed;
}

static void rank_dominators(Flow *flow) {
    unsigned count = flow->blocks->len;
    flow->ranks = g_new0(unsigned, count);
    flow->subjects = g_new0(unsigned, count);
    for (unsigned place = count; place-- > 0;) {
        flow->subjects[place]++;
        if (place > 0) {
            flow->ranks[place] = flow->subjects[flow->dominators[place]] + 1;
            flow->subjects[flow->dominators[place]] += flow->subjects[place];
        }
    }
    for (unsigned place = 1; place < count; place++)
        flow->ranks[place] += flow->ranks[flow->dominators[place]];
}

unsigned *flow_preorder(const Flow *flow) {
    unsigned *places = g_new(unsigned, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        places[flow->ranks[place]] = place;
    return places;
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
    flow->successors = link_successors(flow);
    flow->predecessors = reverse(flow->successors, flow->blocks->len);
    while (narrow_dominators(flow))
        continue;
    rank_dominators(flow);
    return flow;
}

void flow_free(Flow *flow) {
    g_ptr_array_unref(flow->blocks);
    g_hash_table_unref(flow->numbers);
    void *arrays[] = {flow->successors.starts,
                      flow->successors.places,
                      flow->predecessors.starts,
                      flow->predecessors.places,
                      flow->dominators,
                      flow->ranks,
                      flow->subjects};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
    g_free(flow);
}

/* Leaves a block that nothing else depends on. */
static void isolate(LLVMBasicBlockRef block) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(exit); i++) {
        block_forget_predecessor(LLVMGetSuccessor(exit, i), block);
        LLVMSetSuccessor(exit, i, block);
    }
    FOR_EACH_INSTRUCTION (instruction, block)
        if (LLVMGetFirstUse(instruction))
            LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
}

Flow *flow_prune(LLVMValueRef function) {
    Flow *flow = flow_new(function);
    if (flow->blocks->len == LLVMCountBasicBlocks(function))
        return flow;
    FOR_EACH_BLOCK (block, function)
        if (!flow_reaches(flow, block))
            isolate(block);
    FOR_EACH_BLOCK (block, function)
        if (!flow_reaches(flow, block))
            LLVMDeleteBasicBlock(block);
    return flow;
}

static bool is_in_order(const Flow *flow, LLVMValueRef phi) {
    for (unsigned i = 1; i < LLVMCountIncoming(phi); i++)
        if (flow_place(flow, LLVMGetIncomingBlock(phi, i - 1)) >
            flow_place(flow, LLVMGetIncomingBlock(phi, i)))
            return false;
    return true;
}

void flow_lay_out(const Flow *flow) {
    for (unsigned place = 1; place < flow->blocks->len; place++) {
        LLVMBasicBlockRef block = flow_block(flow, place);
        if (LLVMGetPreviousBasicBlock(block) != flow_block(flow, place - 1))
            LLVMMoveBasicBlockAfter(block, flow_block(flow, place - 1));
        FOR_EACH_PHI (phi, block) {
            if (is_in_order(flow, phi))
                continue;
            LLVMValueRef sorted = phi_new_like(phi);
            FOR_EACH_LINK (from, flow->predecessors, place)
                phi_add(sorted, phi_value(phi, flow_block(flow, from)), flow_block(flow, from));
            LLVMReplaceAllUsesWith(phi, sorted);
            LLVMInstructionEraseFromParent(phi);
        }
    }
}

LLVMValueRef flow_latest_point(const Flow *flow, const GPtrArray *users) {
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    unsigned place = flow_place(flow, LLVMGetInstructionParent(users->pdata[0]));
    for (unsigned i = 0; i < users->len; i++) {
        g_hash_table_add(wanted, users->pdata[i]);
        place = common_dominator(flow, place,
                                 flow_place(flow, LLVMGetInstructionParent(users->pdata[i])));
    }
    FOR_EACH_INSTRUCTION (instruction, flow->blocks->pdata[place])
        if (g_hash_table_contains(wanted, instruction))
            return instruction;
    return LLVMGetBasicBlockTerminator(flow->blocks->pdata[place]);
}
