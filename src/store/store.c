/* Scores are written in transactions of a few seconds, so a killed run loses only those. */
#include "store/store.h"

#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#define STORE_VERSION 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static const double COMMIT_SECONDS = 2;

static const char SCHEMA[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
    "CREATE TABLE IF NOT EXISTS probes (key INTEGER PRIMARY KEY, score REAL NOT NULL);"
    "CREATE TABLE IF NOT EXISTS units (slot INTEGER PRIMARY KEY, code INTEGER NOT NULL,"
    "                                  record BLOB NOT NULL);"
    "CREATE TABLE IF NOT EXISTS outputs (path TEXT PRIMARY KEY) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS edges (key INTEGER PRIMARY KEY, state INTEGER NOT NULL);"
    "CREATE TABLE IF NOT EXISTS results (title TEXT NOT NULL UNIQUE, json TEXT NOT NULL);"
    "PRAGMA user_version = " G_STRINGIFY(STORE_VERSION) "; BEGIN";

struct Store {
    char *folder;
    int guard; /* The folder, locked. */
    sqlite3 *database;
    sqlite3_stmt *find_score;
    sqlite3_stmt *add_score;
    sqlite3_stmt *find_state;
    sqlite3_stmt *add_state;
    double committed;
    GMutex mutex;
};

static bool complain(const Store *store, GError **error) {
    return fail(error, ERROR_FAILED, "the store in %s: %s", store->folder,
                sqlite3_errmsg(store->database));
}

static sqlite3_stmt *prepare(const Store *store, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    return statement;
}

static bool commit(Store *store, GError **error) {
    store->committed = clock_now();
    bool done = sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK ||
                complain(store, error);
    sqlite3_exec(store->database, "BEGIN", NULL, NULL, NULL);
    return done;
}

static bool claim_folder(Store *store, GError **error) {
    if (g_mkdir_with_parents(store->folder, 0777) != 0 ||
        (store->guard = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail(error, ERROR_FAILED, "cannot create %s: %s", store->folder, g_strerror(errno));
    if (flock(store->guard, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, ERROR_FAILED, "another hone is using %s; wait for it to finish",
                    store->folder);
    g_autofree char *ignore = g_build_filename(store->folder, ".gitignore", NULL);
    return g_file_set_contents(ignore, "*\n", -1, error);
}

static bool open_database(Store *store, GError **error) {
    g_autofree char *path = g_build_filename(store->folder, "store.db", NULL);
    if (sqlite3_open(path, &store->database) != SQLITE_OK)
        return complain(store, error);
    g_autoptr(sqlite3_stmt) version = prepare(store, "PRAGMA user_version");
    if (sqlite3_step(version) == SQLITE_ROW && sqlite3_column_int(version, 0) > STORE_VERSION)
        return fail(error, ERROR_FAILED, "the store in %s is from a newer hone", store->folder);
    sqlite3_reset(version);
    if (sqlite3_exec(store->database, SCHEMA, NULL, NULL, NULL) != SQLITE_OK)
        return fail(error, ERROR_FAILED, "the store in %s: %s (removing it loses no recipe)",
                    store->folder, sqlite3_errmsg(store->database));
    store->find_score = prepare(store, "SELECT score FROM probes WHERE key = ?");
    store->add_score = prepare(store, "INSERT OR REPLACE INTO probes VALUES (?, ?)");
    store->find_state = prepare(store, "SELECT state FROM edges WHERE key = ?");
    store->add_state = prepare(store, "INSERT OR REPLACE INTO edges VALUES (?, ?)");
    return (store->find_score && store->add_score && store->find_state && store->add_state) ||
           complain(store, error);
}

static char *folder_beside(const char *lock_path) {
    g_autofree char *root = g_path_get_dirname(lock_path);
    return g_build_filename(root, ".hone", NULL);
}

bool store_exists(const char *lock_path) {
    g_autofree char *folder = folder_beside(lock_path);
    return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

Store *store_open(const char *lock_path, GError **error) {
    g_autoptr(Store) store = g_new0(Store, 1);
    store->folder = folder_beside(lock_path);
    store->guard = -1;
    g_mutex_init(&store->mutex);
    return claim_folder(store, error) && open_database(store, error) ? g_steal_pointer(&store)
                                                                     : NULL;
}

void store_close(Store *store) {
    sqlite3_finalize(store->find_score);
    sqlite3_finalize(store->add_score);
    sqlite3_finalize(store->find_state);
    sqlite3_finalize(store->add_state);
    if (store->database)
        sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL);
    sqlite3_close(store->database);
    if (store->guard >= 0)
        close(store->guard);
    g_mutex_clear(&store->mutex);
    g_free(store->folder);
    g_free(store);
}

Scratch *store_new_scratch(const Store *store, GError **error) {
    g_autofree char *path = g_build_filename(store->folder, "work", NULL);
    tree_remove(path);
    if (g_mkdir_with_parents(path, 0777) == 0)
        return g_steal_pointer(&path);
    fail(error, ERROR_FAILED, "cannot create %s: %s", path, g_strerror(errno));
    return NULL;
}

/* The caller reads the row, and resets the statement. */
static bool find(sqlite3_stmt *statement, Hash key) {
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)key);
    return sqlite3_step(statement) == SQLITE_ROW;
}

/* The value is bound already. */
static void add(Store *store, sqlite3_stmt *statement, Hash key) {
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)key);
    sqlite3_step(statement);
    sqlite3_reset(statement);
    if (clock_now() > store->committed + COMMIT_SECONDS)
        commit(store, NULL);
}

bool store_find_score(Store *store, Hash probe, Score *score) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    bool found = find(store->find_score, probe);
    if (found)
        *score = sqlite3_column_double(store->find_score, 0);
    sqlite3_reset(store->find_score);
    return found;
}

void store_add_score(Store *store, Hash probe, Score score) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    sqlite3_bind_double(store->add_score, 2, score);
    add(store, store->add_score, probe);
}

bool store_find_state(Store *store, Hash edge, Hash *state) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    bool found = find(store->find_state, edge);
    if (found)
        *state = (Hash)sqlite3_column_int64(store->find_state, 0);
    sqlite3_reset(store->find_state);
    return found;
}

void store_add_state(Store *store, Hash edge, Hash state) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    sqlite3_bind_int64(store->add_state, 2, (sqlite3_int64)state);
    add(store, store->add_state, edge);
}

static sqlite3_stmt *prepare_for_unit(const Store *store, const char *sql, Hash slot, Hash code) {
    sqlite3_stmt *statement = prepare(store, sql);
    sqlite3_bind_int64(statement, 1, (sqlite3_int64)slot);
    sqlite3_bind_int64(statement, 2, (sqlite3_int64)code);
    return statement;
}

bool store_put_unit(Store *store, Hash slot, Hash code, GBytes *record, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put =
        prepare_for_unit(store, "INSERT OR REPLACE INTO units VALUES (?, ?, ?)", slot, code);
    sqlite3_bind_blob64(put, 3, g_bytes_get_data(record, NULL), g_bytes_get_size(record),
                        SQLITE_STATIC);
    return sqlite3_step(put) == SQLITE_DONE || complain(store, error);
}

GBytes *store_get_unit(Store *store, Hash slot, Hash code) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) get =
        prepare_for_unit(store, "SELECT record FROM units WHERE slot = ? AND code = ?", slot, code);
    if (sqlite3_step(get) != SQLITE_ROW)
        return NULL;
    const void *record = sqlite3_column_blob(get, 0);
    return g_bytes_new(record, (gsize)sqlite3_column_bytes(get, 0));
}

bool store_add_outputs(Store *store, const Words *paths, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) add = prepare(store, "INSERT OR IGNORE INTO outputs VALUES (?)");
    for (const char *const *path = words_of(paths); *path; path++) {
        sqlite3_bind_text(add, 1, *path, -1, SQLITE_STATIC);
        if (sqlite3_step(add) != SQLITE_DONE)
            return complain(store, error);
        sqlite3_reset(add);
    }
    return commit(store, error);
}

static Words *list_texts(Store *store, const char *query) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) list = prepare(store, query);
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
    g_autoptr(sqlite3_stmt) put = prepare(store, "INSERT OR REPLACE INTO results VALUES (?, ?)");
    sqlite3_bind_text(put, 1, title, -1, SQLITE_STATIC);
    sqlite3_bind_text(put, 2, json, -1, SQLITE_STATIC);
    return sqlite3_step(put) == SQLITE_DONE ? commit(store, error) : complain(store, error);
}

Words *store_results(Store *store) {
    return list_texts(store, "SELECT json FROM results ORDER BY rowid");
}
