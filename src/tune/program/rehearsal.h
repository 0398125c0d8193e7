/* The one run that is profiled. */
#pragma once

#include "tune/program/workshop.h"

/* Returns an array that owns a profile for each unit, which is empty if the run did not enter it;
 * or an empty array if the program cannot be profiled. Also finds which short cuts the workshop may
 * take. Fails only if tuning cannot go on. */
GPtrArray *rehearse(Workshop *workshop, GError **error);

/* Runs the build of these recipes, one for each unit or NULL, under FLAVOUR_SHAPES. Returns each
 * unit's counters, which are empty if it failed. */
GPtrArray *rehearse_shapes(Workshop *workshop, const GPtrArray *recipes, GError **error);
