/* The store: an SQLite database in `.hone/` beside the lock. It remembers scores, the units last
 * recorded, and the files that builds wrote. Replay never needs it. All calls are thread-safe. */
#pragma once

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/score.h"
#include "support/words.h"

typedef struct Store Store;

bool store_exists(const char *lock_path);

/* Creates the store if need be, and holds it against other processes until it is closed. */
Store *store_open(const char *lock_path, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* An empty folder inside the store's, for one run. It also clears what a killed run left there. */
Scratch *store_new_scratch(const Store *store, GError **error);

/* Scores are a cache: one that cannot be saved is only found again. */
bool store_find_score(Store *store, Hash probe, Score *score);
void store_add_score(Store *store, Hash probe, Score score);

/* Likewise for where a step leads from a state. */
bool store_find_state(Store *store, Hash edge, Hash *state);
void store_add_state(Store *store, Hash edge, Hash state);

/* The JSON of a run, for `hone report`. It replaces an earlier one with the same title. */
bool store_put_result(Store *store, const char *title, const char *json, GError **error);

/* The oldest first. */
Words *store_results(Store *store);

/* `slot` says which unit this is, whatever its code; a newer unit replaces the one there. */
bool store_put_unit(Store *store, Hash slot, Hash code, GBytes *record, GError **error);

/* NULL if the slot holds no unit with this code. */
GBytes *store_get_unit(Store *store, Hash slot, Hash code);

/* Paths are relative to the lock's folder. */
bool store_add_outputs(Store *store, const Words *paths, GError **error);
Words *store_outputs(Store *store);
