/* The strongly connected components of the SSA graph, whose edges lead to operands. */
#pragma once

#include "ir/flow.h"

/* `members` are instructions, in no useful order, and live only during the call. */
typedef void (*ComponentVisitor)(LLVMValueRef *members, unsigned count, void *data);

/* Visits each component after those that it uses, over the instructions that `is_node` (NULL: all)
 * accepts. The visitor may add instructions, and must erase none. */
void components_visit(const Flow *flow, bool (*is_node)(LLVMValueRef instruction),
                      ComponentVisitor visit, void *data);
