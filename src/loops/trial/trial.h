/* A nest by itself: a module with one function, which takes the nest's inputs from an array of
 * 64-bit words and returns whether it has done the work. */
#pragma once

#include "ir/machine.h"
#include "loops/variant.h"

#define TRIAL_FUNCTION "hone.trial"

/* The slots of code/buffer.ll, which whoever runs the module must define. */
#define TRIAL_SPARE "hone.spare"
enum { TRIAL_SPARE_SLOTS = 32 };

typedef enum {
    TRIAL_ORIGINAL,     /* Its own loops, under the stock pipeline. */
    TRIAL_SCHEDULED,    /* The variant, which must be legal as it stands. */
    TRIAL_REASSOCIATED, /* The same, as if the flags let sums be regrouped. */
} TrialKind;

/* Makes an unoptimised unit into such a module. */
bool trial_make(Machine *machine, LLVMModuleRef module, const Variant *variant, TrialKind kind,
                GError **error);
