/* Response files (`@file`), read as clang reads them. */
#pragma once

#include "support/words.h"

/* The arguments with every response file spliced in. NULL if one cannot be read twice (a pipe), is
 * missing or includes itself: clang then deals with it. */
Words *response_expand(const char *const *arguments);
