/* The smallest object that stock tools make of a unit, with what its recipe suggests. */
#pragma once

#include "export/export.h"
#include "passes/step.h"
#include "tune/workers/unit.h"

void way_clear(Way *way);

/* Measures the source as it is now, and fills in the export. */
void ways_search(const Unit *unit, const Recipe *recipe, bool tries_opt, Export *export);
