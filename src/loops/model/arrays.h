/* Recovers the dimensions of arrays from their addresses. */
#pragma once

#include "loops/model/model.h"

/* Adds the model's arrays in memory. Returns, for each load and store, a list of elements whose
 * `where` do not overlap; or NULL if it declines. */
GHashTable *arrays_find(Model *model);

/* Adds one of one dimension. `base` may be NULL. */
Array *array_new(Model *model, LLVMTypeRef type, const Input *base);
