/* Fills panels. */
#pragma once

#include "loops/code/step.h"

/* Makes sure that the tile's panel holds a clean span of the stream. */
Panel packing_fill(const Scene *scene, const Shelf *shelf, const Phase *phase, const Box *tile,
                   Span span);

/* Empties all its panels, for a new range of its dim. */
void packing_reset(const Scene *scene, Shelf *shelf, const Box *box);
