/* Keeps written elements in registers through a run of steps without a branch. */
#pragma once

#include "loops/code/step.h"

/* For a Step's `held`. */
GPtrArray *held_new(void);

/* Stores what has changed, and frees it. */
void held_finish(GPtrArray *held);

/* As in access.h, through the step's `held` if it has one. */
LLVMValueRef held_load(const Step *step, const Term *element, Spot spot, LLVMValueRef mask);
void held_store(const Step *step, const Term *element, Spot spot, LLVMValueRef value,
                LLVMValueRef mask);
