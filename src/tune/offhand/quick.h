/* The recipe of -fhone=quick. It depends on the code, the flags and the model alone. */
#pragma once

#include "tune/hunt/hunt.h"

Recipe *quick_choose(const Hunt *hunt, const Unit *unit);
