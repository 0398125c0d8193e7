/* Keeps a store within its limit. */
#include "store/inner.h"

#define LIMIT_VARIABLE "HONE_STORE_MIB"

static const double USUAL_LIMIT_MIB = 512;

/* A store that is over its limit is cut to this part of it, so that it is not cut on every run. */
static const double TRIMMED = 0.75;

static double used_bytes(const Store *store) {
    g_autoptr(sqlite3_stmt) row =
        store_prepare(store, "SELECT (page_count - freelist_count) * page_size FROM "
                             "pragma_page_count, pragma_freelist_count, pragma_page_size");
    return sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_double(row, 0) : 0;
}

/* The older half, or by chance where keys are hashes. False if nothing went. */
static bool halve_largest_table(const Store *store) {
    g_autoptr(sqlite3_stmt) largest = store_prepare(
        store,
        "SELECT name FROM dbstat WHERE aggregate = 1 AND name IN ('probes', 'edges', 'climbs',"
        " 'units', 'results') ORDER BY pgsize DESC");
    if (sqlite3_step(largest) != SQLITE_ROW)
        return false;
    const char *table = (const char *)sqlite3_column_text(largest, 0);
    g_autofree char *sql = g_strdup_printf(
        "DELETE FROM %s WHERE rowid IN (SELECT rowid FROM %s ORDER BY rowid LIMIT (SELECT "
        "(count(*) + 1) / 2 FROM %s))",
        table, table, table);
    sqlite3_reset(largest);
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_changes(store->database) > 0;
}

void store_trim(const Store *store) {
    const char *setting = g_getenv(LIMIT_VARIABLE);
    double mebibytes = setting ? g_ascii_strtod(setting, NULL) : 0;
    double limit = (mebibytes > 0 ? mebibytes : USUAL_LIMIT_MIB) * (1 << 20);
    if (used_bytes(store) <= limit)
        return;
    while (halve_largest_table(store) && used_bytes(store) > TRIMMED * limit)
        continue;
    sqlite3_exec(store->database, "VACUUM", NULL, NULL, NULL);
}
