/* The recipes that searches start from, and the spaces that they move in. */
#pragma once

#include "passes/pool.h"
#include "recipe/recipe.h"
#include "search/space.h"

/* Whole recipes worth trying on any unit, the likeliest first. The array owns them. */
GPtrArray *starts_for_unit(const Pool *pool, const Target *target);

/* Sequences worth trying on any function, the likeliest first. */
GArray *starts_for_function(const Target *target);

/* What the stock pipeline and the back end do to a function after inlining. */
Sequence starts_stock_function(void);

/* The steps that a search may put in one part of a recipe, which is not PART_KNOBS. */
Space *space_of_part(Part part, const Pool *pool, const Target *target);

/* One step alone. */
Space *space_of_step(unsigned kind);
