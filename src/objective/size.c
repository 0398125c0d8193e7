/* The size objective: what a loader or a flash programmer copies from the object. */
#include "objective/objective.h"

static Score score(const Object *object) {
    return (Score)object->size;
}

const Objective objective_size = {
    "size", "Code, constants, data and unwind tables: llvm-size's text plus data", "bytes", score};
