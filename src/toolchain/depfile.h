/* The dependency files that -MD writes. */
#pragma once

#include "support/error.h"

/* Adds a prerequisite to the file's rule, and an empty rule for it, so that make survives its
 * removal. Leaves anything but a regular file alone. */
bool depfile_add(const char *path, const char *prerequisite, GError **error);

/* Removes the lines that name a file whose path begins so, from a linker's dependency file. */
bool depfile_forget(const char *path, const char *prefix, GError **error);
