/* Tuning each unit by itself, for an objective that can score one. */
#pragma once

#include "tune/confirm/result.h"

/* All that follows project_open, when that objective is the whole goal. */
bool unitwise_tune(Project *project, const Method *method, TuneResult *result, GError **error);
