/* The simple RISC machine on which operations are counted. docs/objectives.md describes it. */
#pragma once

#include "ir/flow.h"

/* Operations for one execution of the block, but for its phis and what risc_bulk gives. */
unsigned risc_block(LLVMBasicBlockRef block);

/* Moves that the phis of one place need on the edge from another. */
unsigned risc_edge(const Flow *flow, unsigned from, unsigned to);

/* For a copy or a fill whose length is not constant: the operations for each RISC_WORD bytes, or
 * part of them, of the operand RISC_LENGTH. Otherwise 0. */
unsigned risc_bulk(LLVMValueRef instruction);

enum { RISC_WORD = 8, RISC_LENGTH = 2 };
