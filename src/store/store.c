/* Scores are written in transactions of a few seconds, so a killed run loses only those. */
#include "store/inner.h"

#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define STORE_VERSION 1

static const double COMMIT_SECONDS = 2;

/* Those that share a store wait this long for each other's writes. */
enum { BUSY_MILLISECONDS = 60000 };

static const char SCHEMA[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
    "CREATE TABLE IF NOT EXISTS probes (key INTEGER PRIMARY KEY, score REAL NOT NULL);"
    "CREATE TABLE IF NOT EXISTS units (slot INTEGER PRIMARY KEY, code INTEGER NOT NULL,"
    "                                  record BLOB NOT NULL);"
    "CREATE TABLE IF NOT EXISTS outputs (path TEXT PRIMARY KEY) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS edges (key INTEGER PRIMARY KEY, state INTEGER NOT NULL);"
    "CREATE TABLE IF NOT EXISTS results (title TEXT NOT NULL UNIQUE, json TEXT NOT NULL);"
    "CREATE TABLE IF NOT EXISTS climbs (slot INTEGER, objective TEXT, scope TEXT, function TEXT,"
    "    family TEXT NOT NULL, properties TEXT NOT NULL, trials TEXT NOT NULL,"
    "    PRIMARY KEY (slot, objective, scope, function));"
    "CREATE TABLE IF NOT EXISTS winners (slot INTEGER, objective TEXT, code INTEGER NOT NULL,"
    "    baseline REAL NOT NULL, score REAL NOT NULL, recipe TEXT NOT NULL,"
    "    builds INTEGER NOT NULL, idle INTEGER NOT NULL, explorer TEXT,"
    "    PRIMARY KEY (slot, objective))";

static const char STAMP[] = "PRAGMA user_version = " G_STRINGIFY(STORE_VERSION);

bool store_complain(const Store *store, GError **error) {
    int code = sqlite3_errcode(store->database);
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    return fail(error, ERROR_FAILED, "the store in %s: %s%s", store->folder,
                cause ? g_strerror(cause) : sqlite3_errmsg(store->database),
                code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR
                    ? " (removing it loses no recipe of the lock)"
                    : "");
}

bool store_commit(Store *store, GError **error) {
    store->committed = clock_now();
    if (store->is_shared)
        return true;
    bool done = sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK ||
                store_complain(store, error);
    sqlite3_exec(store->database, "BEGIN", NULL, NULL, NULL);
    return done;
}

static bool claim_folder(Store *store, GError **error) {
    if (g_mkdir_with_parents(store->folder, 0777) != 0 ||
        (store->guard = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail(error, ERROR_FAILED, "cannot create %s: %s", store->folder, g_strerror(errno));
    if (flock(store->guard, (store->is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        return fail(error, ERROR_BUSY, "another hone is using %s; wait for it to finish",
                    store->folder);
    g_autofree char *ignore = g_build_filename(store->folder, ".gitignore", NULL);
    return g_file_test(ignore, G_FILE_TEST_EXISTS) || g_file_set_contents(ignore, "*\n", -1, error);
}

static bool open_database(Store *store, const char *path, GError **error) {
    if (sqlite3_open(path, &store->database) != SQLITE_OK)
        return store_complain(store, error);
    sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
    g_autoptr(sqlite3_stmt) version = store_prepare(store, "PRAGMA user_version");
    int found = sqlite3_step(version) == SQLITE_ROW ? sqlite3_column_int(version, 0) : 0;
    if (found > STORE_VERSION)
        return fail(error, ERROR_FAILED, "the store in %s is from a newer hone", store->folder);
    sqlite3_reset(version);
    if (sqlite3_exec(store->database, SCHEMA, NULL, NULL, NULL) != SQLITE_OK ||
        (found == 0 && sqlite3_exec(store->database, STAMP, NULL, NULL, NULL) != SQLITE_OK) ||
        (!store->is_shared &&
         sqlite3_exec(store->database, "BEGIN", NULL, NULL, NULL) != SQLITE_OK))
        return store_complain(store, error);
    store->find_score = store_prepare(store, "SELECT score FROM probes WHERE key = ?");
    store->add_score = store_prepare(store, "INSERT OR REPLACE INTO probes VALUES (?, ?)");
    store->find_state = store_prepare(store, "SELECT state FROM edges WHERE key = ?");
    store->add_state = store_prepare(store, "INSERT OR REPLACE INTO edges VALUES (?, ?)");
    return (store->find_score && store->add_score && store->find_state && store->add_state) ||
           store_complain(store, error);
}

char *store_locate(const char *lock_path) {
    g_autofree char *root = g_path_get_dirname(lock_path);
    return g_build_filename(root, STORE_FOLDER, NULL);
}

bool store_exists(const char *lock_path) {
    g_autofree char *folder = store_locate(lock_path);
    return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

static Store *store_new(char *folder, bool is_shared) {
    Store *store = g_new(Store, 1);
    *store = (Store){folder, -1, is_shared};
    g_mutex_init(&store->mutex);
    return store;
}

/* SQLite does not wait for a database that another process is just turning to WAL, so those that
 * share a store open it one at a time. */
static Store *open_beside(const char *lock_path, bool is_shared, GError **error) {
    g_autoptr(Store) store = store_new(store_locate(lock_path), is_shared);
    if (!claim_folder(store, error))
        return NULL;
    g_autofree char *path = g_build_filename(store->folder, STORE_DATABASE, NULL);
    g_autofree char *gate = g_build_filename(store->folder, "gate", NULL);
    int turn = open(gate, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    flock(turn, LOCK_EX);
    bool is_open = open_database(store, path, error);
    close(turn);
    return is_open ? g_steal_pointer(&store) : NULL;
}

Store *store_open(const char *lock_path, GError **error) {
    return open_beside(lock_path, false, error);
}

Store *store_share(const char *lock_path, GError **error) {
    return open_beside(lock_path, true, error);
}

Store *store_new_in_memory(GError **error) {
    g_autoptr(Store) store = store_new(g_strdup("memory"), false);
    return open_database(store, ":memory:", error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    sqlite3_finalize(store->find_score);
    sqlite3_finalize(store->add_score);
    sqlite3_finalize(store->find_state);
    sqlite3_finalize(store->add_state);
    /* One that did not open may be another format's. */
    if (store->add_state) {
        sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL);
        store_trim(store);
    }
    sqlite3_close(store->database);
    if (store->guard >= 0)
        close(store->guard);
    g_mutex_clear(&store->mutex);
    g_free(store->folder);
    g_free(store);
}

char *store_locate_scratch(const Store *store) {
    return g_build_filename(store->folder, "work", NULL);
}

Scratch *store_new_scratch(const Store *store, GError **error) {
    g_autofree char *path = store_locate_scratch(store);
    tree_remove(path);
    if (g_mkdir_with_parents(path, 0777) == 0)
        return g_steal_pointer(&path);
    fail(error, ERROR_FAILED, "cannot create %s: %s", path, g_strerror(errno));
    return NULL;
}

bool store_find(sqlite3_stmt *statement, Hash key) {
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)key);
    return sqlite3_step(statement) == SQLITE_ROW;
}

void store_add(Store *store, sqlite3_stmt *statement, Hash key) {
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)key);
    sqlite3_step(statement);
    sqlite3_reset(statement);
    if (clock_now() > store->committed + COMMIT_SECONDS)
        store_commit(store, NULL);
}

bool store_find_score(Store *store, Hash probe, Score *score) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    bool found = store_find(store->find_score, probe);
    if (found)
        *score = sqlite3_column_double(store->find_score, 0);
    sqlite3_reset(store->find_score);
    return found;
}

void store_add_score(Store *store, Hash probe, Score score) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    sqlite3_bind_double(store->add_score, 2, score);
    store_add(store, store->add_score, probe);
}

bool store_find_state(Store *store, Hash edge, Hash *state) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    bool found = store_find(store->find_state, edge);
    if (found)
        *state = (Hash)sqlite3_column_int64(store->find_state, 0);
    sqlite3_reset(store->find_state);
    return found;
}

void store_add_state(Store *store, Hash edge, Hash state) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    sqlite3_bind_int64(store->add_state, 2, (sqlite3_int64)state);
    store_add(store, store->add_state, edge);
}

sqlite3_stmt *store_prepare_for_unit(const Store *store, const char *sql, Hash slot, Hash code) {
    sqlite3_stmt *statement = store_prepare(store, sql);
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)slot);
    sqlite3_bind_int64(statement, 2, (sqlite3_int64)code);
    return statement;
}

bool store_put_unit(Store *store, Hash slot, Hash code, GBytes *record, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put =
        store_prepare_for_unit(store, "INSERT OR REPLACE INTO units VALUES (?, ?, ?)", slot, code);
    sqlite3_bind_blob64(put, 3, g_bytes_get_data(record, NULL), g_bytes_get_size(record),
                        SQLITE_STATIC);
    return sqlite3_step(put) == SQLITE_DONE || store_complain(store, error);
}

GBytes *store_get_unit(Store *store, Hash slot, Hash code) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) get = store_prepare_for_unit(
        store, "SELECT record FROM units WHERE slot = ? AND code = ?", slot, code);
    if (sqlite3_step(get) != SQLITE_ROW)
        return NULL;
    const void *record = sqlite3_column_blob(get, 0);
    return g_bytes_new(record, (gsize)sqlite3_column_bytes(get, 0));
}

bool store_add_outputs(Store *store, const Words *paths, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) add = store_prepare(store, "INSERT OR IGNORE INTO outputs VALUES (?)");
    for (const char *const *path = words_of(paths); *path; path++) {
        sqlite3_bind_text(add, 1, *path, -1, SQLITE_STATIC);
        if (sqlite3_step(add) != SQLITE_DONE)
            return store_complain(store, error);
        sqlite3_reset(add);
    }
    return store_commit(store, error);
}

static Words *list_texts(Store *store, const char *query) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) list = store_prepare(store, query);
    Words *texts = words_new();
    while (sqlite3_step(list) == SQLITE_ROW)
        words_add(texts, (const char *)sqlite3_column_text(list, 0));
    return texts;
}

Words *store_outputs(Store *store) {
    return list_texts(store, "SELECT path FROM outputs");
}

bool store_put_result(Store *store, const char *title, const char *json, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put =
        store_prepare(store, "INSERT OR REPLACE INTO results VALUES (?, ?)");
    sqlite3_bind_text(put, 1, title, -1, SQLITE_STATIC);
    sqlite3_bind_text(put, 2, json, -1, SQLITE_STATIC);
    return sqlite3_step(put) == SQLITE_DONE ? store_commit(store, error)
                                            : store_complain(store, error);
}

Words *store_results(Store *store) {
    return list_texts(store, "SELECT json FROM results ORDER BY rowid");
}
