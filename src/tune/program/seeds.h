/* Searches that come before the tournament, and give it material. */
#pragma once

#include "tune/hunt/pursuit.h"
#include "tune/program/factors.h"

/* Leaves in each unit's `best` a recipe found for it alone: for the goal's objective that can score
 * one unit, or with a classic pool for the whole goal. Returns its probes, or -1 if it fails. */
long seeds_search_units(Arena *arena, const Method *method, Allowance allowance, GError **error);

/* Searches the order of further passes on each hot function by an estimate of its operations, and
 * offers the best as factors. */
void seeds_search_functions(Factors *factors, const Method *method, Allowance allowance);
