/* Turns each of a nest's writes into statements. */
#pragma once

#include "loops/model/model.h"

/* `elements` is from arrays_find. False if it declines. */
bool statements_find(Model *model, GHashTable *elements, bool reassociates_anyway);
