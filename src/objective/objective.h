/* Objectives turn a candidate into a score. */
#pragma once

#include "ir/llvm.h"
#include "support/score.h"
#include "toolchain/object.h"

/* The rows of OBJECTIVES. Those before METER_STACK can score one unit by itself. The others, and
 * any combination, are measured on whole builds. */
typedef enum {
    METER_SIZE,
    METER_OPS,
    METER_ESTIMATE,
    METER_STACK,
    METER_TIME,
    METER_INSTRUCTIONS,
    METER_PAGE_FAULTS,
    METER_BIT_FLIPS,
    METER_COMMAND,
    METER_COUNT,
} Meter;

typedef struct {
    const char *name;
    const char *summary;
    const char *unit;
    Score (*of_object)(const Object *object);
    Score (*of_module)(LLVMModuleRef module); /* As the back end would get it. */
    bool needs_run;
    bool is_noisy;     /* Two runs may give different scores. */
    double least_gain; /* A smaller part than this is no gain, however sure. */
} Objective;

/* Ends with NULL. */
extern const Objective *const OBJECTIVES[METER_COUNT + 1];

/* Not for users to choose: operations by the profile that the IR carries. It ranks candidates
 * before any is run. */
extern const Objective objective_proxy;

/* NULL if there is none of that name. */
const Objective *objective_find(const char *name);
