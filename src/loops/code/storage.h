/* The memory of a part: its arrays, its expanded scalars and its panels. */
#pragma once

#include "loops/code/step.h"

/* What is decided once for each call, from the sizes. */
typedef struct {
    Scene scene;
    Box whole;
    Index steps[MOST_TILES + MOST_DEPTH]; /* By tier. */
    Index bytes;                          /* That it needs of the buffer. */
    GPtrArray *claims;
    int64_t stack_bytes;  /* With those of the parts before it. */
    GPtrArray *are_brief; /* By expansion: whether one register tile's worth is enough. */
} Storage;

Storage *storage_new(const Code *code, const Plan *plan, const LLVMValueRef *inputs,
                     LLVMValueRef sink, int64_t stack_bytes);

/* `buffer` has at least so many bytes, and is aligned to a cache line. */
void storage_place(Storage *storage, LLVMValueRef buffer);

/* The code is about to begin a tier, or with `tier_count` a register tile. */
void storage_enter(Storage *storage, unsigned tier, const Box *box);
