/* Alpern, Wegman and Zadeck, "Detecting Equality of Variables in Programs". Values with the same
 * operation start as one class, and Hopcroft's refinement splits those whose operands differ. */
#include "passes/classic/partition.h"

#include "ir/memory.h"
#include "ir/phi.h"
#include "passes/classic/values.h"
#include "passes/step.h"

/* A class is a run of `order`. Those of its nodes that a splitter has touched come first. */
typedef struct {
    unsigned start;
    unsigned size;
    unsigned touched;
    bool is_waiting;
} Class;

typedef struct {
    LLVMValueRef value;
    unsigned class;
    unsigned position;  /* In `order`. */
    unsigned first_use; /* In `uses`, plus 1. */
} Node;

typedef struct {
    unsigned user;
    unsigned operand;
    unsigned next; /* Like first_use. */
} Use;

typedef struct {
    GArray *nodes;
    GArray *classes;
    GArray *uses;
    GHashTable *indices; /* A value to its node, plus 1. */
    unsigned *order;
    GArray *waiting; /* Classes that have yet to split others. */
} Partition;

#define NODE(index) (&g_array_index(partition->nodes, Node, index))
#define CLASS(index) (&g_array_index(partition->classes, Class, index))

static unsigned add_class(const Partition *partition, Class class) {
    g_array_append_val(partition->classes, class);
    return partition->classes->len - 1;
}

static void add_node(const Partition *partition, LLVMValueRef value, unsigned class) {
    g_array_append_vals(partition->nodes, &(Node){value, class, CLASS(class)->size++}, 1);
    g_hash_table_insert(partition->indices, value, GUINT_TO_POINTER(partition->nodes->len));
}

static void classify_by_label(const Partition *partition, const Flow *flow) {
    g_autoptr(GHashTable) versions = memory_versions(flow);
    g_autoptr(GHashTable) labels = value_table_new();
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place)) {
            if (!LLVMIsAPHINode(instruction) && !value_is_expression(instruction))
                continue;
            g_autoptr(GBytes) label = value_label((Naming){NULL, versions}, instruction);
            unsigned class = GPOINTER_TO_UINT(g_hash_table_lookup(labels, label));
            if (!class) {
                class = add_class(partition, (Class){}) + 1;
                g_hash_table_insert(labels, g_steal_pointer(&label), GUINT_TO_POINTER(class));
            }
            add_node(partition, instruction, class - 1);
        }
    }
}

/* Any other operand becomes a class of its own. */
static void link_uses(const Partition *partition, const Flow *flow) {
    for (unsigned user = 0, count = partition->nodes->len; user < count; user++) {
        LLVMValueRef instruction = NODE(user)->value;
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!g_hash_table_contains(partition->indices, operand))
                add_node(partition, operand, add_class(partition, (Class){}));
            Node *node =
                NODE(GPOINTER_TO_UINT(g_hash_table_lookup(partition->indices, operand)) - 1);
            unsigned slot = LLVMIsAPHINode(instruction)
                                ? flow_place(flow, LLVMGetIncomingBlock(instruction, i))
                                : i;
            g_array_append_vals(partition->uses, &(Use){user, slot, node->first_use}, 1);
            node->first_use = partition->uses->len;
        }
    }
}

static void enqueue(const Partition *partition, unsigned class) {
    CLASS(class)->is_waiting = true;
    g_array_append_val(partition->waiting, class);
}

static void lay_out(const Partition *partition) {
    for (unsigned class = 0, start = 0; class < partition->classes->len; class++) {
        CLASS(class)->start = start;
        start += CLASS(class)->size;
        enqueue(partition, class);
    }
    for (unsigned node = 0; node < partition->nodes->len; node++) {
        NODE(node)->position += CLASS(NODE(node)->class)->start;
        partition->order[NODE(node)->position] = node;
    }
}

static void touch(const Partition *partition, unsigned node) {
    Class *class = CLASS(NODE(node)->class);
    unsigned front = class->start + class->touched;
    if (NODE(node)->position < front)
        return;
    unsigned displaced = partition->order[front];
    NODE(displaced)->position = NODE(node)->position;
    partition->order[NODE(node)->position] = displaced;
    NODE(node)->position = front;
    partition->order[front] = node;
    class->touched++;
}

static void split(const Partition *partition, unsigned old) {
    Class part = {CLASS(old)->start, CLASS(old)->touched};
    CLASS(old)->touched = 0;
    if (part.size == 0 || part.size == CLASS(old)->size)
        return;
    CLASS(old)->start += part.size;
    CLASS(old)->size -= part.size;
    unsigned fresh = add_class(partition, part);
    for (unsigned i = 0; i < part.size; i++)
        NODE(partition->order[part.start + i])->class = fresh;
    enqueue(partition, CLASS(old)->is_waiting || part.size < CLASS(old)->size ? fresh : old);
}

static int compare_uses(const void *a, const void *b) {
    return (int)((const Use *)a)->operand - (int)((const Use *)b)->operand;
}

/* Parts the nodes that have an operand in this class from those that do not, operand by operand.
 */
static void split_by(const Partition *partition, unsigned splitter, GArray *found) {
    g_array_set_size(found, 0);
    CLASS(splitter)->is_waiting = false;
    for (unsigned i = 0; i < CLASS(splitter)->size; i++) {
        for (unsigned at = NODE(partition->order[CLASS(splitter)->start + i])->first_use; at;) {
            const Use *use = &g_array_index(partition->uses, Use, at - 1);
            if (CLASS(NODE(use->user)->class)->size > 1)
                g_array_append_vals(found, use, 1);
            at = use->next;
        }
    }
    g_array_sort(found, compare_uses);
    const Use *uses = (const Use *)found->data;
    for (unsigned from = 0, to = 0; from < found->len;) {
        while (to < found->len && uses[to].operand == uses[from].operand)
            touch(partition, uses[to++].user);
        while (from < to)
            split(partition, NODE(uses[from++].user)->class);
    }
}

static void merge_congruent(const Flow *flow, bool erases) {
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Node));
    g_autoptr(GArray) classes = g_array_new(false, false, sizeof(Class));
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(Use));
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Use));
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(unsigned));
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    Partition *partition = &(Partition){nodes, classes, uses, indices, NULL, waiting};
    classify_by_label(partition, flow);
    link_uses(partition, flow);
    g_autofree unsigned *order = partition->order = g_new(unsigned, nodes->len);
    lay_out(partition);
    for (unsigned i = 0; i < waiting->len; i++)
        split_by(partition, g_array_index(waiting, unsigned, i), found);

    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (unsigned node = 0; node < nodes->len; node++)
        if (CLASS(NODE(node)->class)->size > 1)
            g_hash_table_insert(numbers, NODE(node)->value,
                                NODE(order[CLASS(NODE(node)->class)->start])->value);
    values_merge(flow, numbers, erases);
}

void values_rename(const Flow *flow) {
    merge_congruent(flow, false);
}

static void run_numbering(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    merge_congruent(flow, true);
}

static void run_renaming(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    values_rename(flow);
}

const Step step_number_partition = {"number-partition", "Optimistic value numbering by partition",
                                    .run_function = run_numbering, .letter = 'g'};
const Step step_rename = {"rename", "Gives equal values one name, and removes nothing",
                          .run_function = run_renaming, .letter = 'm'};
