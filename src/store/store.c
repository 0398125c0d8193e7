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
    "    PRIMARY KEY (slot, objective));"
    "PRAGMA user_version = " G_STRINGIFY(STORE_VERSION);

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
    if (store->is_shared)
        return true;
    bool done = sqlite3_exec(store->database, "COMMIT", NULL, NULL, NULL) == SQLITE_OK ||
                complain(store, error);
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
        return complain(store, error);
    sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
    g_autoptr(sqlite3_stmt) version = prepare(store, "PRAGMA user_version");
    if (sqlite3_step(version) == SQLITE_ROW && sqlite3_column_int(version, 0) > STORE_VERSION)
        return fail(error, ERROR_FAILED, "the store in %s is from a newer hone", store->folder);
    sqlite3_reset(version);
    if (sqlite3_exec(store->database, SCHEMA, NULL, NULL, NULL) != SQLITE_OK ||
        (!store->is_shared &&
         sqlite3_exec(store->database, "BEGIN", NULL, NULL, NULL) != SQLITE_OK))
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
    return g_build_filename(root, STORE_FOLDER, NULL);
}

bool store_exists(const char *lock_path) {
    g_autofree char *folder = folder_beside(lock_path);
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
    g_autoptr(Store) store = store_new(folder_beside(lock_path), is_shared);
    if (!claim_folder(store, error))
        return NULL;
    g_autofree char *path = g_build_filename(store->folder, "store.db", NULL);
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

static void bind_texts(sqlite3_stmt *statement, int first, const char *const *texts, int count) {
    for (int i = 0; i < count; i++)
        sqlite3_bind_text(statement, first + i, texts[i], -1, SQLITE_STATIC);
}

void store_put_climb(Store *store, const StoredClimb *climb) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put =
        prepare(store, "INSERT INTO climbs VALUES (?, ?, ?, ?, ?, ?6, ?7) ON CONFLICT DO UPDATE "
                       "SET properties = ?6, trials = ?7 WHERE length(?7) > length(trials)");
    bind_texts(put, 2,
               WORDS(climb->objective, climb->scope, climb->function, climb->family,
                     climb->properties, climb->trials),
               6);
    add(store, put, climb->slot);
}

bool store_put_winner(Store *store, const Winner *winner, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put = prepare_for_unit(
        store, "INSERT OR REPLACE INTO winners VALUES (?1, ?3, ?2, ?6, ?7, ?4, ?8, ?9, ?5)",
        winner->slot, winner->code);
    bind_texts(put, 3, WORDS(winner->objective, winner->recipe, winner->explorer), 3);
    sqlite3_bind_double(put, 6, winner->baseline);
    sqlite3_bind_double(put, 7, winner->score);
    sqlite3_bind_int64(put, 8, winner->builds);
    sqlite3_bind_int64(put, 9, winner->idle);
    return sqlite3_step(put) == SQLITE_DONE ? commit(store, error) : complain(store, error);
}

/* "" for a null. */
static char *text_at(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (char *)text : "";
}

static bool ends_visit(const Store *store, int status, GError **error) {
    if (status == SQLITE_ROW)
        g_prefix_error(error, "the store in %s: ", store->folder);
    return status == SQLITE_DONE || (status != SQLITE_ROW && complain(store, error));
}

bool store_visit_climbs(Store *store,
                        bool (*visit)(const StoredClimb *climb, void *data, GError **error),
                        void *data, GError **error) {
    g_autoptr(sqlite3_stmt) row = prepare(store, "SELECT * FROM climbs ORDER BY 1, 2, 3, 4");
    int status;
    while (
        (status = sqlite3_step(row)) == SQLITE_ROW &&
        visit(&(StoredClimb){(Hash)sqlite3_column_int64(row, 0), text_at(row, 1), text_at(row, 2),
                             text_at(row, 3), text_at(row, 4), text_at(row, 5), text_at(row, 6)},
              data, error))
        continue;
    return ends_visit(store, status, error);
}

static Winner *read_winner(sqlite3_stmt *row) {
    Winner winner = {(Hash)sqlite3_column_int64(row, 0),
                     (Hash)sqlite3_column_int64(row, 2),
                     g_strdup(text_at(row, 1)),
                     sqlite3_column_double(row, 3),
                     sqlite3_column_double(row, 4),
                     g_strdup(text_at(row, 5)),
                     (unsigned)sqlite3_column_int(row, 6),
                     (unsigned)sqlite3_column_int(row, 7),
                     g_strdup(text_at(row, 8))};
    return g_memdup2(&winner, sizeof winner);
}

bool store_visit_winners(Store *store,
                         bool (*visit)(const Winner *winner, void *data, GError **error),
                         void *data, GError **error) {
    g_autoptr(sqlite3_stmt) row = prepare(store, "SELECT * FROM winners ORDER BY 1, 2");
    int status;
    while ((status = sqlite3_step(row)) == SQLITE_ROW) {
        g_autoptr(Winner) winner = read_winner(row);
        if (!visit(winner, data, error))
            break;
    }
    return ends_visit(store, status, error);
}

Winner *store_get_winner(Store *store, Hash slot, const char *objective) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) row =
        prepare(store, "SELECT * FROM winners WHERE slot = ? AND objective = ?");
    bind_texts(row, 2, &objective, 1);
    return find(row, slot) ? read_winner(row) : NULL;
}

void winner_free(Winner *winner) {
    g_free(winner->objective);
    g_free(winner->recipe);
    g_free(winner->explorer);
    g_free(winner);
}
