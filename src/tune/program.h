/* Tuning for a goal that only whole builds can be measured for. */
#pragma once

#include "tune/confirm/result.h"

/* All that follows project_open. Gives the result its assessment. */
bool program_tune(Project *project, const Method *method, TuneResult *result, GError **error);
