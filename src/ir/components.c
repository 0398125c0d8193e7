/* Tarjan's algorithm, with a stack of its own: chains of values can be very long. */
#include "ir/components.h"

typedef struct {
    LLVMValueRef node;
    unsigned operand; /* The next to follow. */
    unsigned low;     /* The lowest position in `open` that it reaches. */
} Frame;

typedef struct {
    /* A node to UNSEEN, to its position in `open` plus 1, or to nothing once it is done. */
    GHashTable *marks;
    GPtrArray *open;
    GArray *frames;
    ComponentVisitor visit;
    void *data;
} Walk;

#define UNSEEN G_MAXUINT

static unsigned mark_of(const Walk *walk, LLVMValueRef value) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(walk->marks, value));
}

static void enter(const Walk *walk, LLVMValueRef node) {
    g_ptr_array_add(walk->open, node);
    g_hash_table_insert(walk->marks, node, GUINT_TO_POINTER(walk->open->len));
    g_array_append_vals(walk->frames, &(Frame){node, 0, walk->open->len}, 1);
}

static Frame *top_of(const Walk *walk) {
    return &g_array_index(walk->frames, Frame, walk->frames->len - 1);
}

static void leave(const Walk *walk) {
    Frame left = *top_of(walk);
    g_array_set_size(walk->frames, walk->frames->len - 1);
    if (left.low < mark_of(walk, left.node)) {
        top_of(walk)->low = MIN(top_of(walk)->low, left.low);
        return;
    }
    unsigned first = left.low - 1;
    for (unsigned i = first; i < walk->open->len; i++)
        g_hash_table_remove(walk->marks, walk->open->pdata[i]);
    walk->visit((LLVMValueRef *)walk->open->pdata + first, walk->open->len - first, walk->data);
    g_ptr_array_set_size(walk->open, (int)first);
}

static void explore(const Walk *walk, LLVMValueRef root) {
    enter(walk, root);
    while (walk->frames->len) {
        Frame *top = top_of(walk);
        if (top->operand == operand_count(top->node)) {
            leave(walk);
            continue;
        }
        LLVMValueRef operand = LLVMGetOperand(top->node, top->operand++);
        unsigned mark = mark_of(walk, operand);
        if (mark == UNSEEN)
            enter(walk, operand);
        else if (mark)
            top->low = MIN(top->low, mark);
    }
}

void components_visit(const Flow *flow, bool (*is_node)(LLVMValueRef instruction),
                      ComponentVisitor visit, void *data) {
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place)) {
            if (is_node && !is_node(instruction))
                continue;
            g_ptr_array_add(nodes, instruction);
            g_hash_table_insert(marks, instruction, GUINT_TO_POINTER(UNSEEN));
        }
    }
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Walk walk = {marks, open, frames, visit, data};
    for (unsigned i = 0; i < nodes->len; i++)
        if (mark_of(&walk, nodes->pdata[i]))
            explore(&walk, nodes->pdata[i]);
}
