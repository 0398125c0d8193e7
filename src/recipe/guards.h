/* Limits on recipes that keep the promises of the user's flags and attributes. */
#pragma once

#include "ir/machine.h"
#include "recipe/recipe.h"

/* Whether the stock pipeline works out an object's size for a bounds check (_FORTIFY_SOURCE). With
 * less optimisation the size is unknown and the check vanishes, which a search would take for a
 * gain. Such a unit must go through recipe_keep_bounds. */
bool guard_finds_bounds(Machine *machine, LLVMModuleRef module);

/* Makes the stock pipeline the recipe's first step, with its own inlining. */
void recipe_keep_bounds(Recipe *recipe);

/* Forbids outlining wherever the x86 outliner would break a promise: it ignores sections, branch
 * landing pads and return thunks. */
void guard_outlining(LLVMModuleRef module, const Target *target);

/* LLVM takes `new` to touch none of the program's variables. Where the unit defines its own, clang
 * usually hides that by inlining it. This makes the calls ordinary ones, whatever is inlined. False
 * if the unit defines none. */
bool guard_allocators(LLVMModuleRef module);
