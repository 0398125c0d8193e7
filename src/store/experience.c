/* The tables that searches leave for `hone learn` and for later builds. */
#include "store/inner.h"

static void bind_texts(sqlite3_stmt *statement, int first, const char *const *texts, int count) {
    for (int i = 0; i < count; i++)
        sqlite3_bind_text(statement, first + i, texts[i], -1, SQLITE_STATIC);
}

void store_put_climb(Store *store, const StoredClimb *climb) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put =
        store_prepare(store, "INSERT INTO climbs VALUES (?, ?, ?, ?, ?, ?, ?) " KEEP_LONGEST_CLIMB);
    bind_texts(put, 2,
               WORDS(climb->objective, climb->scope, climb->function, climb->family,
                     climb->properties, climb->trials),
               6);
    store_add(store, put, climb->slot);
}

bool store_put_winner(Store *store, const Winner *winner, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->mutex);
    g_autoptr(sqlite3_stmt) put = store_prepare_for_unit(
        store, "INSERT OR REPLACE INTO winners VALUES (?1, ?3, ?2, ?6, ?7, ?4, ?8, ?9, ?5)",
        winner->slot, winner->code);
    bind_texts(put, 3, WORDS(winner->objective, winner->recipe, winner->explorer), 3);
    sqlite3_bind_double(put, 6, winner->baseline);
    sqlite3_bind_double(put, 7, winner->score);
    sqlite3_bind_int64(put, 8, winner->builds);
    sqlite3_bind_int64(put, 9, winner->idle);
    return sqlite3_step(put) == SQLITE_DONE ? store_commit(store, error)
                                            : store_complain(store, error);
}

/* "" for a null. */
static char *text_at(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (char *)text : "";
}

static bool ends_visit(const Store *store, int status, GError **error) {
    if (status == SQLITE_ROW)
        g_prefix_error(error, "the store in %s: ", store->folder);
    return status == SQLITE_DONE || (status != SQLITE_ROW && store_complain(store, error));
}

bool store_visit_climbs(Store *store,
                        bool (*visit)(const StoredClimb *climb, void *data, GError **error),
                        void *data, GError **error) {
    g_autoptr(sqlite3_stmt) row = store_prepare(store, "SELECT * FROM climbs ORDER BY 1, 2, 3, 4");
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
    g_autoptr(sqlite3_stmt) row = store_prepare(store, "SELECT * FROM winners ORDER BY 1, 2");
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
        store_prepare(store, "SELECT * FROM winners WHERE slot = ? AND objective = ?");
    bind_texts(row, 2, &objective, 1);
    return store_find(row, slot) ? read_winner(row) : NULL;
}

void winner_free(Winner *winner) {
    g_free(winner->objective);
    g_free(winner->recipe);
    g_free(winner->explorer);
    g_free(winner);
}
