/* One build's turn at the search of -fhone=incremental, which the store carries on to the next. */
#pragma once

#include "tune/hunt/hunt.h"

/* The best recipe so far. */
Recipe *incremental_choose(Hunt *hunt, Unit *unit, const char *lock_path, GError **error);
