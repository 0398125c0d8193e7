/* A function that does a whole nest's work under some plans. */
#pragma once

#include "loops/code/index.h"
#include "loops/plan/plan.h"

/* Calls it, with the code's sizes and these values for the nest's other inputs. The sizes must be
 * as the model assumes. Returns a truth: false if there was no memory, and then nothing was done.
 */
LLVMValueRef kernel_call(const Code *code, const Model *model, const GPtrArray *plans,
                         const LLVMValueRef *inputs);

/* One of the nest's own kind: for the same processor, and with the same protections. */
LLVMValueRef kernel_add_function(const Nest *nest, const char *suffix, LLVMTypeRef type);

/* Kernels have this attribute until they ship. */
#define KERNEL_ATTRIBUTE "hone-kernel"
