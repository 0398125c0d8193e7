/* A function's flow graph and dominator tree, as they were when it was made. */
#pragma once

#include "ir/llvm.h"

typedef struct {
    GPtrArray *blocks;    /* The reachable ones, in reverse postorder. */
    GHashTable *numbers;  /* Block to its place in `blocks`, plus 1. */
    unsigned *dominators; /* By place: the place of the immediate dominator. */
} Flow;

Flow *flow_new(LLVMValueRef function);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

/* The reachable blocks in reverse postorder, visiting successors from the first or from the last.
 */
GPtrArray *flow_order(LLVMValueRef function, bool from_last);

bool flow_reaches(const Flow *flow, LLVMBasicBlockRef block);

/* Both blocks must be reachable. */
bool flow_dominates(const Flow *flow, LLVMBasicBlockRef above, LLVMBasicBlockRef below);

/* The last instruction before which a value can be computed to serve all these users, which are
 * reachable instructions other than phis. */
LLVMValueRef flow_latest_point(const Flow *flow, const GPtrArray *users);
