/* A link under -flto. Its unit is the merged program, and its source, for the lock, the linked
 * file.
 */
#pragma once

#include "driver/compile.h"

/* The job that compiles the merged module as the link would. NULL if clang has none. */
Job *whole_job(const Call *call, const Linker *linker, const char *scratch);

/* These stand in for the stages of a compile. */
bool whole_front_end(const Compile *compile, const char *bitcode, GError **error);

/* Links what the back end wrote. With `if_smaller`, links as clang would unless that is larger.
 * Sets *is_tuned to which it was. */
bool whole_install(const Compile *compile, const BackEnd *back_end, bool if_smaller, bool *is_tuned,
                   GError **error);
