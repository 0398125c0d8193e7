/* Objectives turn a candidate into a score. */
#pragma once

#include "support/score.h"
#include "toolchain/object.h"

typedef struct {
    const char *name;
    const char *summary;
    const char *unit;
    Score (*score)(const Object *object);
} Objective;

/* Ends with NULL. */
extern const Objective *const OBJECTIVES[];

/* NULL if there is none of that name. */
const Objective *objective_find(const char *name);
