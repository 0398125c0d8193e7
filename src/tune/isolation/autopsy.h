/* What `hone tune` does about a recipe that failed. */
#pragma once

#include "tune/isolation/isolate.h"

/* Isolates the fault of the unit's `failed` recipe, leaves a dossier in the store, and sets the
 * unit's `fault`. If the culprit can be taken out, sets *repaired to the rest. What is in place
 * afterwards is some candidate's. */
bool autopsy(Project *project, Unit *unit, double deadline, Recipe **repaired, GError **error);
