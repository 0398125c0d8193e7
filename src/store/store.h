/* The store: an SQLite database in `.hone/` beside the lock. It remembers scores, the units last
 * recorded, and the files that builds wrote. Replay never needs it. Threads may share
 * one, except while it is being visited or copied. */
#pragma once

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/score.h"
#include "support/words.h"

#define STORE_FOLDER ".hone"
#define STORE_DATABASE "store.db"
#define STORE_FAULTS "faults" /* A folder of dossiers. */

typedef struct Store Store;

bool store_exists(const char *lock_path);

/* Creates the store if need be, and holds it against other processes until it is closed. */
Store *store_open(const char *lock_path, GError **error);

/* Likewise, but along with any others that share it. Fails with ERROR_BUSY if one holds it. */
Store *store_share(const char *lock_path, GError **error);

/* One that is lost when it is closed. It has no scratch folder. */
Store *store_new_in_memory(GError **error);

void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* An empty folder inside the store's, for one run. It also clears what a killed run left there. */
Scratch *store_new_scratch(const Store *store, GError **error);

/* Where that is. The caller frees it. */
char *store_locate_scratch(const Store *store);

/* To the place of a store beside another lock. */
bool store_copy(Store *store, const char *lock_path, GError **error);

/* Adds the scores, states and climbs of another store's database. */
bool store_merge(Store *store, const char *path, GError **error);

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

/* One search's trials (recipe/climb.h), and the properties of the code that it was for. */
typedef struct {
    Hash slot;
    const char *objective, *scope, *function, *family, *properties, *trials;
} StoredClimb;

/* Of those for one scope and function, the longest stays. They are not worth an error. */
void store_put_climb(Store *store, const StoredClimb *climb);

/* A visitor borrows its row, and ends the visit by failing. */
bool store_visit_climbs(Store *store,
                        bool (*visit)(const StoredClimb *climb, void *data, GError **error),
                        void *data, GError **error);

/* The best that is known for a unit, and how -fhone=incremental stands with it. */
typedef struct {
    Hash slot, code;
    char *objective;
    Score baseline, score;
    char *recipe;          /* Empty if nothing beats the baseline. */
    unsigned builds, idle; /* All that have searched, and the latest that gained nothing. */
    char *explorer;        /* Where the search goes on from; NULL or empty if from the recipe. */
} Winner;

bool store_put_winner(Store *store, const Winner *winner, GError **error);
bool store_visit_winners(Store *store,
                         bool (*visit)(const Winner *winner, void *data, GError **error),
                         void *data, GError **error);

/* NULL if there is none. */
Winner *store_get_winner(Store *store, Hash slot, const char *objective);
void winner_free(Winner *winner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Winner, winner_free)
