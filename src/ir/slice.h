/* Cuts a module into slices: one small module for each function, which compiles to nearly the same
 * code as the function does in the whole. Slices are for scoring only, and are never shipped. */
#pragma once

#include "ir/machine.h"

/* `slice` lives only during the call. */
typedef void (*SliceVisitor)(LLVMValueRef function, LLVMModuleRef slice, void *data);

/* Visits a slice for every function with a body, in the module's order. Destroys the module's
 * meaning; the caller still disposes of it. */
bool slices_cut(Machine *machine, LLVMModuleRef module, SliceVisitor visit, void *data,
                GError **error);

/* Whether a function that a slice declares has its body elsewhere in the unit. */
bool slice_has_neighbour(LLVMValueRef function);
