/* What the files of the store share. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

#define KEEP_LONGEST_CLIMB                                                                         \
    "ON CONFLICT DO UPDATE SET properties = excluded.properties, trials = excluded.trials WHERE "  \
    "length(excluded.trials) > length(trials)"

struct Store {
    char *folder;
    int guard;      /* The folder, locked. */
    bool is_shared; /* Each write is then a transaction of its own. */
    sqlite3 *database;
    sqlite3_stmt *find_score;
    sqlite3_stmt *add_score;
    sqlite3_stmt *find_state;
    sqlite3_stmt *add_state;
    double committed;
    GMutex mutex;
};

/* The folder beside the lock. The caller frees it. */
char *store_locate(const char *lock_path);

/* Fails with the database's last error. */
bool store_complain(const Store *store, GError **error);

static inline sqlite3_stmt *store_prepare(const Store *store, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    return statement;
}

/* Binds a key, and perhaps a code, as the first parameters. */
sqlite3_stmt *store_prepare_for_unit(const Store *store, const char *sql, Hash slot, Hash code);

bool store_commit(Store *store, GError **error);

/* Steps to the row with this key. The caller reads it, and resets the statement. */
bool store_find(sqlite3_stmt *statement, Hash key);

/* The rest is bound already. */
void store_add(Store *store, sqlite3_stmt *statement, Hash key);

/* Outside a transaction: forgets what can be found again until the store is within its limit. */
void store_trim(const Store *store);
