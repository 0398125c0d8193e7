/* The innermost loop of a phase. */
#pragma once

#include "loops/code/step.h"

/* Along the span, which is not empty, the core's bounds that involve the stream hold for the whole
 * tile, and no other chore runs. */
void clean_emit(const Scene *scene, const Phase *phase, const Box *tile, Span span);
