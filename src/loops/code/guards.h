/* The tests at run time under which a model is true of its nest. */
#pragma once

#include "loops/code/control.h"
#include "loops/model/model.h"

#include <math.h>

/* Memory that the nest reads and must not write. */
typedef struct {
    LLVMValueRef origin; /* The pointer that it lies under, in the nest's function. */
    LLVMValueRef address;
    int64_t bytes;
} Watch;

/* Whether the sizes are the shape's, and within the model's limit. From here on the code takes them
 * to be. */
LLVMValueRef guard_sizes(Code *code, const Model *model);

/* Whether nothing wraps, and distinct subscripts are distinct elements. */
LLVMValueRef guard_arithmetic(const Code *code, const Model *model);

/* Goes on only if nothing that it writes overlaps anything else. `watches` may be NULL. */
void guard_overlap(const Code *code, const Model *model, const LLVMValueRef *inputs,
                   const GArray *watches, LLVMBasicBlockRef otherwise);

/* The ranges of its deepest statement's counters: their product, up to MOST_WORK, and the longest.
 */
typedef struct {
    Index work, longest;
} Extents;

#define MOST_WORK (INT64_C(1) << 31)

Extents guard_extents(const Code *code, const Model *model);

/* In elements from its base. */
Span array_span(const Code *code, const Model *model, const Array *array);
