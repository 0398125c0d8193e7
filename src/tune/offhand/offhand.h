/* Tuning for size within one ordinary compile: -fhone=quick and -fhone=incremental. */
#pragma once

#include "recipe/replay.h"

/* The recipe for a handoff in one of those modes. Fails with ERROR_LOCK if the model or the lock is
 * at fault. If the store is, it sets *remark. */
Recipe *offhand_choose(const Handoff *handoff, char **remark, GError **error);
