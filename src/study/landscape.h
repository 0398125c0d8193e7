/* The first paper's figures 2 and 4, for a space without rules. */
#pragma once

#include "study/atlas.h"

/* Each takes 19 bytes of memory. */
#define MOST_LANDSCAPE_SEQUENCES (1ULL << 27)

json_t *landscape_survey(const Study *study, const Atlas *atlas);
