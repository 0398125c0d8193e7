/* Names for the elements in one register, by which accesses are compared while generating code. */
#pragma once

#include "loops/code/step.h"

enum { MOST_LANES = 64 };

typedef struct {
    const Array *array;
    Hash family; /* Within one, subscripts differ by constants, and equal names are one element. */
    unsigned count;
    Hash names[MOST_LANES];
    /* Registers that have the same row differ only in subscript 0, as their columns do. */
    Hash row;
    int64_t column;
} Lanes;

Lanes lanes_name(const Step *step, const Term *element, Spot spot);

/* Their count if none has that name. */
unsigned lanes_find(const Lanes *lanes, Hash name);

bool lanes_may_overlap(const Lanes *a, const Lanes *b);
