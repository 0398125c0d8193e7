/* What `auto` does in a space of strings. */
#pragma once

#include "search/search.h"

typedef struct Scout Scout;

/* It borrows the search's space and random numbers. */
Scout *scout_new(const Search *search);
void scout_free(Scout *scout);

Sequence scout_propose(Scout *scout, const Search *search);

/* It learns most if each proposal is told before the next. */
void scout_learn(Scout *scout, const Trial *trial, const Hash *trail);
