/* What `hone explain` finds, as JSON. */
#pragma once

#include "support/json.h"
#include "tune/hunt/explain.h"

/* An array with an object for each. */
json_t *explanations_describe(const GPtrArray *explanations);
