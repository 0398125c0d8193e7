/* Profiles are long and change with every training run, so they lie in files of their own, in a
 * folder beside the lock. Each is named after its contents, and its entry has a line `profile
 * HASH`.
 */
#pragma once

#include "recipe/lock.h"

/* Puts the counts of each entry's profile in place of that line. Fails with ERROR_LOCK. */
bool lock_load_profiles(Lock *lock, GError **error);

/* The reverse, for a lock that will be written to its path. */
bool lock_save_profiles(Lock *lock, GError **error);

/* Removes the profiles that the lock, once saved, does not name. */
void lock_sweep_profiles(const Lock *lock);
