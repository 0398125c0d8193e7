/* Which instructions can change what a load reads. An access is tagged with the object that its
 * address plainly points into, if any; objects with different tags do not overlap. */
#pragma once

#include "ir/flow.h"

typedef struct {
    bool writes;
    LLVMValueRef tag; /* NULL: it may write anywhere. */
    /* Control may not come out of it, or the outside can see that it ran. So nothing that can trap
     * may move above it. */
    bool is_barrier;
} Effect;

Effect instruction_effect(LLVMValueRef instruction);

LLVMValueRef load_tag(LLVMValueRef load);

static inline bool effect_touches(Effect effect, LLVMValueRef tag) {
    return effect.writes && (!effect.tag || !tag || effect.tag == tag);
}

/* Each plain load to the version of memory that it reads: the write, or the block where several
 * meet. Like an SSA value, a version is the same wherever it is named. */
GHashTable *memory_versions(const Flow *flow);

/* Whether the call is to an intrinsic whose result depends on its operands alone. */
bool call_is_pure(LLVMValueRef call);
