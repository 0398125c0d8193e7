/* Keeps ccache from serving an object that was made under another lock. */
#pragma once

#include "driver/driver.h"

/* Whether this call is ccache running the preprocessor to compute its hash. */
bool ccache_is_asking(const Call *call);

/* Preprocesses, and adds the lock's hash to the output. Gives clang's exit status. */
bool ccache_answer(const Call *call, int *status, GError **error);
