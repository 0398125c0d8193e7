/* Measures recipes on the real object, made as a replay will make it. */
#pragma once

#include "tune/prober.h"

/* Sets `kept` and `found` for every unit. `folder` takes the files. Fails only if interrupted. */
bool finalists_measure(Prober *prober, GPtrArray *units, const char *folder, GError **error);
