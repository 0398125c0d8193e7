/* All that one register tile does. */
#pragma once

#include "loops/code/step.h"

/* The box has the tile's full size in each dim, and the stream's present cache tile. */
void tile_emit(const Scene *scene, const Box *box);
