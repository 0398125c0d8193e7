/* Loading LLVM takes as long as compiling a small file, and a replay has four stages that need it.
 * So a driver with work to do becomes clang with hone's code preloaded, and forks the stages. */
#pragma once

#include "support/error.h"

/* Not under a tool that preloads a library of its own, as `bear` does to run each command through a
 * wrapper. Ours would take that for clang. */
bool residence_is_free(void);

/* Prepares this process to become clang. `preloads` are the libraries that must come before LLVM's.
 */
bool residence_prepare(const char *preloads, GError **error);

/* In clang: undoes that, so that children inherit only what the driver did. */
void residence_settle(void);
