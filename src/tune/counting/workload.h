/* Counts the operations of candidates under the user's --run. All the units but those
 * under test keep one standing recipe. Calls are thread-safe. */
#pragma once

#include "tune/counting/tally.h"

typedef struct Workload Workload;

/* Counts with every unit under `standing`. */
Workload *workload_new(Project *project, const Recipe *standing, GError **error);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

/* Changes with the command, the program and what it did. */
Hash workload_key(const Workload *workload);

/* Whether candidates run in a host (hosting.h), with no build for each. */
bool workload_is_hosted(const Workload *workload);

/* Whether the build in place is one that counts, which must be forgotten and made again. Otherwise
 * it is the baseline. */
bool workload_is_in_place(const Workload *workload);

/* Wall time of one count of the standing program. */
double workload_seconds(const Workload *workload);

const Census *workload_standing(const Workload *workload);

/* `recipes` has one for each unit, or NULL. Fails with ERROR_COMMAND if the program does not build,
 * or its status or output is not the baseline's. */
bool workload_count(Workload *workload, const Recipe *const *recipes, Census *census,
                    GError **error);
