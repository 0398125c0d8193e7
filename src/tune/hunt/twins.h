/* A build often compiles one source twice to the same functions, as for a static and a shared
 * library. One search for size then serves both. */
#pragma once

#include "tune/workers/unit.h"

/* Sets `elder` in each unit that has a twin before it, and leaves it nothing to search. Returns the
 * part of the code that is left. */
double twins_find(const GPtrArray *units);

/* Gives each twin what the search found for its elder, as `unscored`. */
void twins_inherit(const GPtrArray *units);
