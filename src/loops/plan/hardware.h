/* What a function's target, and the user's flags, offer to a schedule. */
#pragma once

#include "ir/llvm.h"
#include "support/target.h"

typedef struct {
    unsigned vector_bytes; /* 0 if there may be no vectors. */
    unsigned registers;
    bool may_unroll;
} Hardware;

/* Why nests cannot be transformed in this function, or NULL. */
const char *hardware_obstacle(LLVMValueRef function, const Target *target);

Hardware hardware_of(LLVMValueRef function, const Target *target);
