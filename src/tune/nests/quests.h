/* Decides which variants a nest should have. */
#pragma once

#include "tune/nests/ask.h"

/* An array that owns its Quests. */
GPtrArray *quests_new(void);

/* Appends them in the order in which their variants are to be tried at run time. */
void quests_plan(Prober *prober, Record *record, GPtrArray *quests);
