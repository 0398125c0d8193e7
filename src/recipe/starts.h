/* The recipes that searches start from, and the spaces that they move in. */
#pragma once

#include "passes/pool.h"
#include "recipe/recipe.h"
#include "search/space.h"

/* What a user has said of the sequences to search. */
typedef struct {
    Pool pool;
    unsigned length; /* Of the papers' strings. */
    Rules rules;
    bool is_for_size; /* Otherwise for fewer operations. */
} Bounds;

enum { USUAL_LENGTH = 10 };

/* For size, where there are inline functions. They melt only under the stock inliner, and one
 * object cannot show what else is best for the copy that a linker keeps. */
Recipe *starts_for_templates(void);

/* Whole recipes worth trying on any unit, for size or else for fewer operations, the likeliest
 * first. The array owns them. */
GPtrArray *starts_for_unit(const Pool *pool, const Target *target, bool for_size);

/* What clang itself does. */
Recipe *starts_stock(void);

/* With a row of PRIOR_PIPELINES, for a program that will be run. */
Recipe *starts_for_speed(unsigned pipeline);

/* Whether every function goes through the whole stock pipeline and back end, whatever its own
 * steps. */
bool starts_runs_stock(const Recipe *recipe);

/* Whether it is the stock pipeline, and differs from clang's in options alone. */
bool starts_is_stock(const Recipe *recipe);

/* Recipes worth trying on any function. They have only PART_FUNCTIONS. */
GPtrArray *starts_for_function(const Target *target);

/* Removes the steps and knobs that the pool lacks. */
void starts_confine(Recipe *recipe, const Pool *pool, const Target *target);

/* Completes a unit's start for size; confine it afterwards. Starts are learnt where a function
 * costs only its code. Where it also costs an unwind record, only the outlining that pays for one
 * is left. */
void starts_fit(Recipe *recipe, const Target *target);

/* Of a step; see Zone. */
bool starts_is_pivot(unsigned kind);

/* What the stock pipeline and the back end do to a function after inlining. */
Sequence starts_stock_function(void);

/* The steps that a search may put in one part of a recipe, which is not PART_KNOBS. */
Space *space_of_part(Part part, const Bounds *bounds, const Target *target);

/* One step alone. */
Space *space_of_step(unsigned kind);
