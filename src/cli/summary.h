/* The result of `hone tune`, for people and for programs. */
#pragma once

#include "tune/tune.h"

void summary_print(const TuneOptions *options, const TuneResult *result);
void summary_print_json(const TuneOptions *options, const TuneResult *result);
