/* Sums that may be regrouped: of integers, or under flags that allow it. */
#pragma once

#include "loops/model/term.h"

bool term_is_multiply_add(const Term *term);

/* Whether it is its accumulator plus things that do not depend on that. */
bool term_is_reduction(const Term *value);

/* Such a value as a chain of multiply-adds. Factors that vary with the same dims of a register tile
 * are multiplied first. `counts` has the registers that the tile takes along each. */
const Term *term_regroup(Realm *realm, const Term *value, const unsigned *counts);
