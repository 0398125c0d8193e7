/* Terms, for the registers of one step. */
#pragma once

#include "loops/code/step.h"

typedef struct {
    const Step *step;
    GHashTable *known;        /* Values that it has computed, which no store may have overtaken. */
    LLVMValueRef accumulator; /* These two are for the spot in hand, if the term needs them. */
    LLVMValueRef mask;
} Evaluation;

/* A scalar, unless it varies with the step's vector. */
LLVMValueRef evaluate(const Evaluation *evaluation, const Term *term, Spot spot);

/* Of an element of a panel, from its start. */
Index panel_offset(const Scene *scene, const Panel *panel, Index count, int64_t across);
