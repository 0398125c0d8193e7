/* Measures recipes on the real object, made as a replay will make it. */
#pragma once

#include "tune/hunt/judge.h"

/* Sets `kept` and `found` for every unit. `folder` takes the files. Fails only if interrupted. */
bool finalists_measure(const Judge *judge, GPtrArray *units, const char *folder, GError **error);

/* For a unit that does not ship its `found`: puts this recipe there, if it beats what does ship. */
void finalists_replace(const Judge *judge, GPtrArray *units, Unit *unit, const Recipe *recipe,
                       const char *folder);
