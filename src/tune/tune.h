/* `hone tune`: record the baseline, search, confirm in the user's own build, and write the lock. */
#pragma once

#include "tune/confirm/result.h"

/* On failure the lock holds nothing that was not checked, and no candidate's files are left. The
 * first signal ends the search; a second fails with ERROR_INTERRUPTED. */
TuneResult *tune(const Options *options, const Method *method, GError **error);
