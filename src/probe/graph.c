/* Most states are dead ends, so only their hashes are kept. A state gets a module of its own when a
 * walk has to restart from it, which happens to the prefixes of good sequences. */
#include "probe/graph.h"

#include "ir/module.h"

struct Graph {
    LLVMModuleRef root;
    GHashTable *edges;   /* The hash of a state and a leg's key, to the next state. */
    GHashTable *modules; /* State to LLVMModuleRef, for the few that have one. */
    size_t held;         /* Bytes of bitcode that `modules` amount to. */
    size_t capacity;
    size_t typical; /* Bytes of bitcode in the last state hashed. */

    /* The walk under way. */
    GArray *states;     /* Hash: the root, and then the state after each leg. */
    LLVMModuleRef work; /* May be NULL. */
    Hash work_state;
};

static void *key_of(Hash hash) {
    return GSIZE_TO_POINTER(hash);
}

static Hash state_at(const Graph *graph, unsigned position) {
    return g_array_index(graph->states, Hash, position);
}

Graph *graph_new(LLVMModuleRef root, size_t capacity) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.root = root,
                     .edges = g_hash_table_new(NULL, NULL),
                     .modules =
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)LLVMDisposeModule),
                     .capacity = capacity,
                     .states = g_array_new(false, false, sizeof(Hash))};
    module_sweep(root);
    Hash state = module_hash(root, &graph->typical);
    g_array_append_val(graph->states, state);
    return graph;
}

void graph_free(Graph *graph) {
    g_clear_pointer(&graph->work, LLVMDisposeModule);
    g_hash_table_unref(graph->modules);
    g_hash_table_unref(graph->edges);
    g_array_unref(graph->states);
    LLVMDisposeModule(graph->root);
    g_free(graph);
}

static LLVMModuleRef module_at(const Graph *graph, unsigned position) {
    Hash state = state_at(graph, position);
    return state == state_at(graph, 0) ? graph->root
                                       : g_hash_table_lookup(graph->modules, key_of(state));
}

static void keep_work(Graph *graph) {
    if (graph->held + graph->typical > graph->capacity) {
        g_hash_table_remove_all(graph->modules);
        graph->held = 0;
    }
    graph->held += graph->typical;
    g_hash_table_insert(graph->modules, key_of(graph->work_state), LLVMCloneModule(graph->work));
}

static bool run_leg(Graph *graph, const Path *path, unsigned leg, GError **error) {
    if (!path->run(path->data, leg, graph->work, error)) {
        g_clear_pointer(&graph->work, LLVMDisposeModule);
        return false;
    }
    module_sweep(graph->work);
    return true;
}

static bool work_is_at(const Graph *graph, unsigned position) {
    return graph->work && graph->work_state == state_at(graph, position);
}

/* Brings the working module to a position whose state is known. */
static bool catch_up(Graph *graph, const Path *path, unsigned position, GError **error) {
    unsigned from = position;
    while (!work_is_at(graph, from) && !module_at(graph, from))
        from--;
    if (!work_is_at(graph, from)) {
        g_clear_pointer(&graph->work, LLVMDisposeModule);
        graph->work = LLVMCloneModule(module_at(graph, from));
    }
    for (unsigned leg = from; leg < position; leg++)
        if (state_at(graph, leg + 1) != state_at(graph, leg) && !run_leg(graph, path, leg, error))
            return false;
    graph->work_state = state_at(graph, position);
    if (state_at(graph, from) != state_at(graph, position))
        keep_work(graph);
    return true;
}

bool graph_walk(Graph *graph, const Path *path, Hash *state, GError **error) {
    g_array_set_size(graph->states, 1);
    for (unsigned leg = 0; leg < path->length; leg++) {
        void *edge = key_of(hash_number(state_at(graph, leg), path->keys[leg]));
        Hash next = GPOINTER_TO_SIZE(g_hash_table_lookup(graph->edges, edge));
        if (!next) {
            if (!catch_up(graph, path, leg, error) || !run_leg(graph, path, leg, error))
                return false;
            next = graph->work_state = module_hash(graph->work, &graph->typical);
            g_hash_table_insert(graph->edges, edge, key_of(next));
        }
        g_array_append_val(graph->states, next);
    }
    *state = state_at(graph, path->length);
    return true;
}

LLVMModuleRef graph_take(Graph *graph, const Path *path, GError **error) {
    return catch_up(graph, path, path->length, error) ? g_steal_pointer(&graph->work) : NULL;
}

const Hash *graph_trail(const Graph *graph) {
    return (const Hash *)graph->states->data;
}
