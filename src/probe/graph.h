/* The state graph of one piece of IR. A state is the IR after some legs, known by its hash; an edge
 * is a leg. Each edge is run once, so sequences share their prefixes and any tail that they meet.
 */
#pragma once

#include "ir/llvm.h"
#include "support/error.h"
#include "support/hash.h"

typedef struct Graph Graph;

typedef struct {
    unsigned length;
    const Hash *keys; /* Legs with equal keys must do the same to equal IR. */
    bool (*run)(const void *data, unsigned leg, LLVMModuleRef module, GError **error);
    const void *data;
} Path;

/* Takes over `root`. The modules that it keeps for restarts hold at most `capacity` bytes, counted
 * as bitcode. */
Graph *graph_new(LLVMModuleRef root, size_t capacity);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* Finds the state at the end of a path, running only what it must. */
bool graph_walk(Graph *graph, const Path *path, Hash *state, GError **error);

/* The IR at the end of the path just walked. The caller disposes of it. */
LLVMModuleRef graph_take(Graph *graph, const Path *path, GError **error);

/* The states of the path just walked: the root, and the one after each leg. */
const Hash *graph_trail(const Graph *graph);
