/* Loading LLVM takes as long as compiling a small file, and a replay has four stages that need it.
 * So a driver with work to do becomes clang with hone's code preloaded, and forks the stages. */
#pragma once

#include "support/error.h"

/* Prepares this process to become clang. `preloads` are the libraries that must come before LLVM's.
 */
bool residence_prepare(const char *preloads, GError **error);

/* In clang: undoes that, so that children inherit only what the driver did. */
void residence_settle(void);
