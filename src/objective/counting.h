/* Makes a unit count the operations that each of its functions executes. */
#pragma once

#include "ir/counters.h"
#include "support/words.h"

/* Returns the functions, whose counters follow the first in that order. The IR must not be
 * optimised again. */
Words *counting_add(LLVMModuleRef module, Counting counting);
