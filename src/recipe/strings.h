/* The papers' kind of recipe: one string of function steps, which every function takes from the
 * front end's IR with its scalars in registers. */
#pragma once

#include "recipe/starts.h"

Recipe *string_recipe(const Sequence *string);
bool recipe_is_string(const Recipe *recipe);

/* The pool's function steps, with equal weights and no parameters. */
Space *space_of_strings(const Bounds *bounds, const Target *target);

/* Letters for a classic pool; otherwise, and in any case if it has a space, names of steps. Fails
 * with ERROR_USAGE. */
bool string_read(const char *text, const Pool *pool, Sequence *string, GError **error);

/* The caller frees it. */
char *string_format(const Sequence *string, const Pool *pool);
