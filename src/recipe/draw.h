/* Random recipes, for testing steps and knobs (-fhone=random:SEED). */
#pragma once

#include "ir/machine.h"
#include "passes/pool.h"
#include "recipe/recipe.h"

/* `module` is the unit's unoptimised IR. Equal seeds give equal recipes for it. */
Recipe *recipe_draw(Machine *machine, LLVMModuleRef module, const Pool *pool, Hash seed);
