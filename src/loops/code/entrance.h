/* The place just before a nest, with its inputs at hand. */
#pragma once

#include "loops/code/guards.h"

typedef struct {
    Code code;
    LLVMValueRef *inputs;       /* Sizes and flags are 64-bit integers. */
    GArray *watches;            /* What was loaded to get them. */
    LLVMBasicBlockRef original; /* Leads into the nest. The caller must lead here, */
    LLVMBasicBlockRef after;    /* or here. */
} Entrance;

/* It lives in the nest's realm. */
Entrance *entrance_open(const Nest *nest);

/* Sets the code's sizes from the inputs. */
void entrance_take_sizes(Entrance *entrance, const Nest *nest);
