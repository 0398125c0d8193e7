/* The result of `hone tune`, for people and for programs. */
#pragma once

#include "support/json.h"
#include "tune/tune.h"

void summary_print(const Options *options, const TuneResult *result);
json_t *summary_describe(const Options *options, const Method *method, const TuneResult *result);
