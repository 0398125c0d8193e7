/* Fits a recipe to source that has been edited since it was tuned. */
#pragma once

#include "ir/llvm.h"
#include "recipe/recipe.h"

/* Each function's name to its fingerprint (a Hash), for those with a body. */
GHashTable *fingerprints_of(LLVMModuleRef module);
GHashTable *fingerprints_new(void);
void fingerprints_add(GHashTable *fingerprints, const char *function, Hash fingerprint);

/* 0 for a function that is not in the source. */
Hash fingerprints_get(GHashTable *fingerprints, const char *function);

/* Drops the plans of functions that the source no longer has. */
void recipe_forget_gone(Recipe *recipe, GHashTable *fingerprints);

/* Gives the stock pipeline to every function that is new or has changed. */
void recipe_adapt(Recipe *recipe, GHashTable *fingerprints);
