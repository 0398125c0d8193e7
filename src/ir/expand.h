/* LLVM's quick instruction selector hands each intrinsic that it lacks to the slow one. */
#pragma once

#include "ir/llvm.h"

/* Writes the commonest of them as plain instructions with the same result. Multiply-adds are among
 * them only if the target `cannot_fuse`. */
void module_expand_intrinsics(LLVMModuleRef module, bool cannot_fuse);
