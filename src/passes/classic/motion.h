/* What the two kinds of partial redundancy elimination share. They choose only where to insert
 * computations. Whatever is then available on every path is removed, so a poor choice can cost
 * operations, but an insertion is wrong only where the expression is not anticipated. */
#pragma once

#include "ir/dataflow.h"

/* The sets are of the function's expressions. */
typedef struct {
    const Flow *flow;
    unsigned count;
    Sets *exposed;     /* Computed in the block, and could be at its start. */
    Sets *opaque;      /* Cannot move up through the block. */
    Sets *left;        /* Computed in the block, and still good at its end. */
    Sets *killed;      /* The block changes an operand, or the memory read. */
    Sets *available;   /* At the end of the block, on every path. */
    Sets *anticipated; /* At its start: every path will compute it. */
} Facts;

/* Some expressions, all of one word of a set, to compute on the way out of a block. */
typedef struct {
    unsigned from;
    unsigned to; /* A successor, or ALL_EDGES. */
    unsigned word;
    uint64_t bits;
} Insertion;

#define ALL_EDGES G_MAXUINT

/* Appends Insertions. */
typedef void (*Placement)(const Facts *facts, GArray *insertions);

/* Renames the function's values first. */
void motion_run(LLVMValueRef function, Placement place);
