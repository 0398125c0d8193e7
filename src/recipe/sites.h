/* Call sites, named in the unoptimised IR so that no step can renumber them. `CALLEE` names all the
 * calls to a function, and `CALLEE CALLER N` the Nth call to it in one caller. */
#pragma once

#include "ir/llvm.h"
#include "recipe/recipe.h"

typedef struct {
    char *callee;
    char *caller;
    unsigned number;
    bool has_constant; /* Some argument is a constant. */
    bool is_local;     /* Inlining every call would let the callee go. */
    LLVMValueRef call; /* Only while the module lives. */
} Site;

/* The calls whose inlining is ours to choose, as an array of Site that owns their strings. */
GArray *sites_list(LLVMModuleRef module);
GArray *sites_new(void);

/* The caller frees these. */
char *site_name(const Site *site);
char *site_group_name(const Site *site);

/* Marks calls with the recipe's choices for the inliner, and removes the marks afterwards. */
void sites_mark(LLVMModuleRef module, const Recipe *recipe);
void sites_unmark(LLVMModuleRef module);
