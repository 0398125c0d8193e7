/* Scalar expansion. A scalar that a loop carries becomes an array, which is written on each edge
 * into the loop's header and read at its phi. */
#pragma once

#include "loops/model/model.h"

/* One that is written: by a store, or on an edge. */
typedef struct {
    const Term *target;
    LLVMValueRef value;
    const Block *block;
    Moment moment;
    bool is_idle; /* It seems to copy an element to itself. */
} Write;

typedef struct {
    GHashTable *arrays; /* By phi. */
    GPtrArray *writes;  /* All the nest's. */
} Scalars;

/* Moments lie this far apart for neighbouring instructions. */
enum { MOMENTS = 4096 };

Moment moment_of(const Nest *nest, LLVMValueRef instruction);

/* `elements` is from arrays_find. */
Scalars scalars_expand(Model *model, GHashTable *elements);

/* A new one, with an element for each iteration of so many loops. */
const Array *scalar_new(Model *model, LLVMTypeRef type, unsigned depth);
const Term *scalar_element(const Array *scalar, Set where);

/* The phi whose scalar holds this value when its loop has ended, as seen from `place`; or NULL. */
LLVMValueRef scalar_left_by_loop(const Nest *nest, LLVMValueRef value, const Level *place);
