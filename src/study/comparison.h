/* What the attempts of a contest show. They are in the order that contest_run gives. */
#pragma once

#include "study/contest.h"

/* The first paper's tables 3 and 4. */
json_t *comparison_summarise(const Study *study, const GArray *attempts, unsigned seeds);

/* A pool of the `size` letters that are commonest in the attempts' winners. */
json_t *comparison_choose_subspace(const Study *study, const GArray *attempts, unsigned size);
