/* Fits and tests the models of edits. */
#pragma once

#include "learn/corpus.h"
#include "probe/crew.h"
#include "support/json.h"

/* Fills the lores of `experts`: one for each fold, and then one for everything. Returns a report
 * for each part that has trials enough. */
json_t *edits_learn(Crew *crew, const Corpus *corpus, Expert *const *experts);
