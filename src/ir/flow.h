/* A function's flow graph and dominator tree, as they were when it was made. A block's place is its
 * position in reverse postorder, so an edge to a place that is no later closes a cycle. */
#pragma once

#include "ir/llvm.h"

/* For each place, some others, each once. */
typedef struct {
    unsigned *starts; /* Into `places`, with one more at the end. */
    unsigned *places;
} Links;

#define FOR_EACH_LINK(other, links, place)                                                         \
    for (unsigned other##_at = (links).starts[place], other;                                       \
         other##_at < (links).starts[(place) + 1] && (other = (links).places[other##_at], true);   \
         other##_at++)

static inline unsigned links_count(Links links, unsigned place) {
    return links.starts[place + 1] - links.starts[place];
}

static inline unsigned links_first(Links links, unsigned place) {
    return links.places[links.starts[place]];
}

typedef struct {
    GPtrArray *blocks;   /* The reachable ones, by place. */
    GHashTable *numbers; /* Block to its place, plus 1. */
    Links successors;
    Links predecessors;   /* The reachable ones, the earliest first. */
    unsigned *dominators; /* By place: the place of the immediate dominator. */
    unsigned *ranks;      /* By place: its position in a preorder of the dominator tree, */
    unsigned *subjects;   /* and how many blocks it dominates. */
} Flow;

Flow *flow_new(LLVMValueRef function);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

/* Deletes the unreachable blocks, in which even an instruction can be its own operand, and returns
 * the flow of what is left. */
Flow *flow_prune(LLVMValueRef function);

/* Lays the blocks out by place, and lists each phi's entries so. Equal graphs that came about in
 * different ways are then equal IR. There must be no unreachable block. */
void flow_lay_out(const Flow *flow);

/* The reachable blocks in reverse postorder, visiting successors from the first or from the last.
 */
GPtrArray *flow_order(LLVMValueRef function, bool from_last);

bool flow_reaches(const Flow *flow, LLVMBasicBlockRef block);

/* From here on, blocks and instructions must be reachable. */
unsigned flow_place(const Flow *flow, LLVMBasicBlockRef block);
bool flow_dominates(const Flow *flow, LLVMBasicBlockRef above, LLVMBasicBlockRef below);

static inline LLVMBasicBlockRef flow_block(const Flow *flow, unsigned place) {
    return flow->blocks->pdata[place];
}

static inline bool place_dominates(const Flow *flow, unsigned above, unsigned below) {
    return flow->ranks[below] - flow->ranks[above] < flow->subjects[above];
}

/* The places in preorder of the dominator tree. So once a block fails to dominate one that follows
 * it, it dominates no later one. The caller frees them. */
unsigned *flow_preorder(const Flow *flow);

/* The last instruction before which a value can be computed to serve all these users, which are
 * instructions other than phis. */
LLVMValueRef flow_latest_point(const Flow *flow, const GPtrArray *users);
