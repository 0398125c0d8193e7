/* Tuning for size within one ordinary compile: -fhone=quick and -fhone=incremental. */
#pragma once

#include "recipe/replay.h"

/* The recipe for a handoff in one of those modes. Fails with ERROR_LOCK if the model, the lock or
 * the store is at fault. */
Recipe *offhand_choose(const Handoff *handoff, GError **error);
