/* Finds a program's nests, and the shapes that its run gives them. */
#pragma once

#include "tune/nests/record.h"
#include "tune/program/factors.h"

/* An array that owns its Records, each after the one that it lies in. Those without a reason have
 * samples. NULL only if it cannot go on. */
GPtrArray *census_take(const Factors *factors, GError **error);
