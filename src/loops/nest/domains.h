/* Where each block of a nest runs. */
#pragma once

#include "loops/nest/nest.h"

/* Also finds all the nest's inputs and addresses, or declines it. */
void domains_find(Nest *nest);

/* NULL for a header. */
const Block *block_dominator(const Nest *nest, const Block *block);

/* Whether control always goes on from a block to one that it dominates, in the same iteration. */
bool block_leads_to(const Nest *nest, const Block *from, const Block *to);

/* Whether it ends in a test that is no function of the counters. */
bool block_branches_on_data(Nest *nest, const Block *block);

/* The pointer of a store, or of a load that is not fixed; otherwise NULL. */
LLVMValueRef accessed_pointer(const Nest *nest, LLVMValueRef instruction);
