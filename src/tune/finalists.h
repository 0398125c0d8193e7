/* Measures recipes on the real object, made as a replay will make it. */
#pragma once

#include "tune/judge.h"

/* Sets `kept` and `found` for every unit. `folder` takes the files. Fails only if interrupted. */
bool finalists_measure(const Judge *judge, GPtrArray *units, const char *folder, GError **error);
