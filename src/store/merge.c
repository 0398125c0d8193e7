/* Stores that travel to and from the jobs of a cluster. */
#include "store/inner.h"

static bool run_with(Store *store, const char *sql, const char *path) {
    g_autoptr(sqlite3_stmt) statement = store_prepare(store, sql);
    sqlite3_bind_text(statement, 1, path, -1, SQLITE_STATIC);
    return sqlite3_step(statement) == SQLITE_DONE;
}

bool store_copy(Store *store, const char *lock_path, GError **error) {
    g_autofree char *folder = store_locate(lock_path);
    g_autofree char *path = g_build_filename(folder, STORE_DATABASE, NULL);
    g_mkdir_with_parents(folder, 0777);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL);
    bool done = run_with(store, "VACUUM INTO ?", path) || store_complain(store, error);
    sqlite3_exec(store->database, store->is_shared ? "" : "BEGIN", NULL, NULL, NULL);
    return done;
}

bool store_merge(Store *store, const char *path, GError **error) {
    static const char merging[] =
        "INSERT OR IGNORE INTO probes SELECT * FROM other.probes;"
        "INSERT OR IGNORE INTO edges SELECT * FROM other.edges;"
        "INSERT INTO climbs SELECT * FROM other.climbs WHERE true " KEEP_LONGEST_CLIMB;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    bool done = (run_with(store, "ATTACH ? AS other", path) &&
                 sqlite3_exec(store->database, merging, NULL, NULL, NULL) == SQLITE_OK) ||
                store_complain(store, error);
    done = store_commit(store, done ? error : NULL) && done;
    sqlite3_exec(store->database, "DETACH other", NULL, NULL, NULL);
    return done;
}
