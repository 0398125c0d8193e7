/* Functions that we add to a unit. */
#pragma once

#include "ir/llvm.h"

/* Makes it private, and gives it another's processor, section, unwind tables and protections. */
void function_take_after(LLVMValueRef function, LLVMValueRef model);

/* Calls a function that `source` defines, in LLVM's assembly. If the module lacks it, all of those
 * are added first. The arguments end with NULL. */
LLVMValueRef routine_call(LLVMBuilderRef builder, const char *source, const char *name,
                          LLVMValueRef *arguments);
