/* What one run of unitwise tuning takes over from earlier runs and builds, and leaves for later. */
#pragma once

#include "tune/project/project.h"

/* Sets each unit's `recalled`. If any unit has changed since it was tuned, also sets `edited` in
 * those that have not, or only a little. Returns the part of the code that is left to search. */
double retune_plan(const Project *project);

/* Of what was shipped. The lock is written by then, so a full store is no failure. */
void retune_remember(const Project *project);
