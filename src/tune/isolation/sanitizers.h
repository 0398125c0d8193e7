/* Whether the program itself is at fault. */
#pragma once

#include "tune/project/project.h"

typedef enum {
    BLAME_COMPILER, /* The sanitizers found nothing. */
    BLAME_PROGRAM,
    BLAME_UNKNOWN, /* It does not build or pass with them, and they said nothing. */
} Blame;

/* Builds, checks and runs the project with sanitizers, and leaves that build in place. Sets *report
 * to their first words, if the program is to blame; the caller frees it. */
bool sanitizers_judge(const Project *project, Blame *blame, char **report, GError **error);
