/* Random recipes, for testing steps and knobs (-fhone=random:SEED). */
#pragma once

#include "ir/llvm.h"
#include "passes/pool.h"
#include "recipe/recipe.h"

/* `module` is the unit's unoptimised IR. Equal seeds give equal recipes for it. */
Recipe *recipe_draw(LLVMModuleRef module, const Pool *pool, const Target *target, Hash seed);
