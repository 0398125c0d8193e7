/* How often each block runs, by the weights of the branches. */
#pragma once

#include "ir/loop.h"

/* By place, for so many entries of the function. The caller frees them. */
double *frequencies_find(const Flow *flow, const Loops *loops, double entries);

/* The instructions that the function executes, given those. */
double frequencies_heat(const Flow *flow, const double *frequencies);
