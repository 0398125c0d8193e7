/* Registers that went lane by lane, and are neighbours in memory, go as transposed rows instead. */
#pragma once

#include "loops/code/lanes.h"

/* A load or a store of one register. */
typedef struct {
    Lanes lanes;
    bool is_store;
    /* The rest is set only if it went lane by lane, with no mask. */
    LLVMValueRef value;
    LLVMValueRef pointers[MOST_LANES], stores[MOST_LANES];
} Transfer;

GArray *transfers_new(void);

/* Rewrites those that it can, and frees the list. */
void transfers_finish(const Code *code, GArray *transfers);

/* Runs its body once, with a copy of the step that notes transfers. The body must not branch around
 * any of them. */
#define WITH_ROWS(copy, step)                                                                      \
    for (Step copy = *(step), *copy##_on = ((copy).transfers = transfers_new(), &(copy));          \
         copy##_on; transfers_finish((copy).scene->code, (copy).transfers), copy##_on = NULL)
