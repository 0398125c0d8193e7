/* What a candidate is worth under an objective. Lower is better. */
#pragma once

#include <math.h>

typedef double Score;

/* The score of a candidate that could not be built or measured. */
#define SCORE_FAILED ((Score)INFINITY)
