/* Natural loops. A cycle that can be entered in several places is none. */
#pragma once

#include "ir/flow.h"

typedef struct {
    GArray *places; /* unsigned, in order, so the header is first. */
    bool is_innermost;
} NaturalLoop;

typedef struct {
    GArray *all;      /* NaturalLoop, each after those inside it. */
    unsigned *depths; /* By place: how many loops hold it. */
} Loops;

Loops *loops_find(const Flow *flow);
void loops_free(Loops *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loops, loops_free)

/* By the jump back to its header. */
bool loop_has_pragma(LLVMValueRef latch);

bool loop_holds(const NaturalLoop *loop, unsigned place);
