/* Simpson, "Value-Driven Redundancy Elimination". Each strongly connected component of the SSA
 * graph is hashed again and again under the hope that its values are equal, until that holds. So it
 * finds what partitioning does, and folds constants and identities too. */
#include "ir/components.h"
#include "ir/memory.h"
#include "ir/phi.h"
#include "passes/classic/values.h"
#include "passes/step.h"

/* Identities can keep a component from settling. Its values then stay as they are. */
enum { MOST_ROUNDS = 20 };

typedef struct {
    Naming naming;
    GHashTable *positions; /* An instruction to its position in reverse postorder. */
    GHashTable *valid;     /* A key to its number, for good. */
    /* The same under hopes, failed ones too: they lead a later component to its twin. */
    GHashTable *hopeful;
    GHashTable *tested;  /* The same for one round alone, which holds nothing stale. */
    GHashTable *unknown; /* Members of the component that have no number yet. */
} Numbering;

static bool is_numbered(LLVMValueRef instruction) {
    return LLVMIsAPHINode(instruction) || value_is_expression(instruction);
}

static LLVMValueRef simplify_phi(const Numbering *numbering, LLVMValueRef phi) {
    LLVMValueRef only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        if (g_hash_table_contains(numbering->unknown, input))
            continue;
        LLVMValueRef number = value_number(numbering->naming, input);
        if (only && number != only)
            return NULL;
        only = number;
    }
    return only;
}

/* Whether its number changed. */
static bool number(const Numbering *numbering, LLVMValueRef instruction, GHashTable *table) {
    LLVMValueRef found = LLVMIsAPHINode(instruction)
                             ? simplify_phi(numbering, instruction)
                             : value_simplify(numbering->naming, instruction);
    if (!found) {
        g_autoptr(GBytes) key = value_key(numbering->naming, instruction);
        found = g_hash_table_lookup(numbering->valid, key);
        found = found ? found : g_hash_table_lookup(table, key);
        if (!found)
            g_hash_table_insert(table, g_steal_pointer(&key), found = instruction);
    }
    bool changed = g_hash_table_remove(numbering->unknown, instruction) ||
                   found != value_number(numbering->naming, instruction);
    g_hash_table_insert(numbering->naming.numbers, instruction, found);
    return changed;
}

static int compare_positions(const void *a, const void *b, void *positions) {
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, *(void *const *)a)) -
           GPOINTER_TO_INT(g_hash_table_lookup(positions, *(void *const *)b));
}

static bool iterate(const Numbering *numbering, LLVMValueRef *members, unsigned count,
                    GHashTable *table) {
    bool changed = true;
    for (unsigned round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        g_hash_table_remove_all(numbering->tested);
        for (unsigned i = 0; i < count; i++)
            changed |= number(numbering, members[i], table);
    }
    return !changed;
}

static bool settle(const Numbering *numbering, LLVMValueRef *members, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        g_hash_table_add(numbering->unknown, members[i]);
    iterate(numbering, members, count, numbering->hopeful);
    return iterate(numbering, members, count, numbering->tested);
}

static void number_component(LLVMValueRef *members, unsigned count, void *data) {
    const Numbering *numbering = data;
    if (count > 1 || LLVMIsAPHINode(members[0])) {
        g_qsort_with_data(members, (int)count, sizeof *members, compare_positions,
                          numbering->positions);
        if (!settle(numbering, members, count)) {
            for (unsigned i = 0; i < count; i++)
                g_hash_table_remove(numbering->naming.numbers, members[i]);
            return;
        }
    }
    for (unsigned i = 0; i < count; i++)
        number(numbering, members[i], numbering->valid);
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) versions = memory_versions(flow);
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) valid = value_table_new();
    g_autoptr(GHashTable) hopeful = value_table_new();
    g_autoptr(GHashTable) tested = value_table_new();
    g_autoptr(GHashTable) unknown = g_hash_table_new(NULL, NULL);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place))
            g_hash_table_insert(positions, instruction,
                                GUINT_TO_POINTER(g_hash_table_size(positions)));
    components_visit(flow, is_numbered, number_component,
                     &(Numbering){{numbers, versions}, positions, valid, hopeful, tested, unknown});
    values_merge(flow, numbers, true);
}

const Step step_number_scc = {"number-scc",
                              "Optimistic value numbering by strongly connected components",
                              .run_function = run, .letter = 'v'};
