/* Objectives turn a candidate into a score. */
#pragma once

#include "ir/llvm.h"
#include "support/score.h"
#include "toolchain/object.h"

/* It has one of the two functions, or else it counts the operations of a run (counting.h). */
typedef struct {
    const char *name;
    const char *summary;
    const char *unit;
    Score (*of_object)(const Object *object);
    Score (*of_module)(LLVMModuleRef module); /* As the back end would get it. */
} Objective;

/* Ends with NULL. */
extern const Objective *const OBJECTIVES[];

/* NULL if there is none of that name. */
const Objective *objective_find(const char *name);

static inline bool objective_needs_run(const Objective *objective) {
    return !objective->of_object && !objective->of_module;
}
