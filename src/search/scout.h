/* What `auto` does in a space of strings. */
#pragma once

#include "search/search.h"

typedef struct Scout Scout;

Scout *scout_new(const Space *space);
void scout_free(Scout *scout);

bool scout_propose(Scout *scout, Search *search, Sequence *candidate);
void scout_learn(Scout *scout, const Search *search, const Trial *trial, const Hash *trail);
