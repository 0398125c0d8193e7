/* A loop's counter, and the phis that follow it. */
#pragma once

#include "loops/nest/nest.h"

/* Gives them their numbers. Returns the points from the counter's first value on, or NULL if that
 * is not affine. */
const Set *counters_define(Nest *nest, const Level *level);

/* The points at which its test ends the loop, or NULL. */
const Set *loop_exits(Nest *nest, const Level *level);
