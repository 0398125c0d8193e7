/* Loop nests, for people and as JSON. docs/loops.md describes the fields. */
#pragma once

#include "recipe/lock.h"
#include "support/json.h"

/* From Records. */
json_t *nests_describe(const GPtrArray *records);

/* The schedules of these entries, with what the last tuning run knew of their nests and of those
 * that it left alone. With `is_selection`, only for the entries' sources. */
json_t *nests_recall(const Lock *lock, const GPtrArray *entries, bool is_selection);

/* Every nest with its schedules or its reason. */
void nests_print(const json_t *nests);

/* A line for each that has a schedule, or would gain from other flags. */
void nests_print_briefly(const json_t *nests);
