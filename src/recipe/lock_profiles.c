/* This layer knows a recipe only as lines. The counts go last, so the others keep their numbers. */
#include "recipe/lock_profiles.h"

#include "support/files.h"

#include <errno.h>
#include <unistd.h>

#define REFERENCE "profile "
#define COUNTS "counts "

static const char HEADING[] =
    "# A training run's counts, for the lock beside this folder. Commit it.\n";

enum { LARGEST_PROFILE_MIB = 256 };

static char *folder_of(const Lock *lock) {
    return g_strconcat(lock->path, ".profiles", NULL);
}

/* Moves the lines that begin so out of a recipe, leaving blank ones. */
static GString *take_lines(Entry *entry, const char *beginning) {
    GString *taken = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(entry->recipe, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, beginning)) {
            g_string_append_printf(taken, "%s\n", *line);
            **line = '\0';
        }
    }
    g_free(entry->recipe);
    entry->recipe = g_strjoinv("\n", lines);
    return taken;
}

static void append_lines(Entry *entry, const char *lines) {
    g_autofree char *before = entry->recipe;
    entry->recipe = g_strconcat(before, "\n", lines, NULL);
}

static bool load(const Lock *lock, Entry *entry, const char *name, GError **error) {
    g_autofree char *folder = folder_of(lock);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!hash_read(name, &(Hash){}))
        return fail(error, ERROR_LOCK, "%s:%u: expected one '" REFERENCE "HASH'", lock->path,
                    entry->line);
    if (file_size(path) >> 20 >= LARGEST_PROFILE_MIB)
        return fail(error, ERROR_LOCK, "%s: a profile may hold at most %d MiB", path,
                    LARGEST_PROFILE_MIB);
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return fail(error, ERROR_LOCK,
                    "cannot read %s, the profile of %s; commit that folder with the lock", path,
                    entry->identity.source);
    g_auto(GStrv) lines = g_strsplit(text_skip_mark(text), "\n", -1);
    g_autoptr(GString) counts = g_string_new(NULL);
    for (unsigned i = 0; lines[i]; i++) {
        if (g_str_has_prefix(g_strstrip(lines[i]), COUNTS))
            g_string_append_printf(counts, "%s\n", lines[i]);
        else if (*lines[i] && *lines[i] != '#')
            return fail(error, ERROR_LOCK, "%s:%u: expected '" COUNTS "FUNCTION HASH NUMBER...'",
                        path, i + 1);
    }
    append_lines(entry, counts->str);
    return true;
}

bool lock_load_profiles(Lock *lock, GError **error) {
    for (unsigned i = 0; i < lock->entries->len; i++) {
        g_autoptr(GString) line = take_lines(lock->entries->pdata[i], REFERENCE);
        if (line->len &&
            !load(lock, lock->entries->pdata[i], g_strchomp(line->str + strlen(REFERENCE)), error))
            return false;
    }
    return true;
}

bool lock_save_profiles(Lock *lock, GError **error) {
    g_autofree char *folder = folder_of(lock);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        g_autoptr(GString) counts = take_lines(lock->entries->pdata[i], COUNTS);
        if (counts->len == 0)
            continue;
        g_autofree char *line = g_strdup_printf(REFERENCE HASH_FORMAT, hash_text(0, counts->str));
        g_autofree char *path = g_build_filename(folder, line + strlen(REFERENCE), NULL);
        if (g_mkdir_with_parents(folder, 0777) != 0)
            return fail(error, ERROR_FAILED, "cannot create %s: %s", folder, g_strerror(errno));
        if (!g_file_set_contents(path, g_string_prepend(counts, HEADING)->str, -1, error))
            return false;
        append_lines(lock->entries->pdata[i], line);
    }
    return true;
}

void lock_sweep_profiles(const Lock *lock) {
    g_autofree char *folder = folder_of(lock);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *line = g_strconcat(REFERENCE, name, NULL);
        bool is_named = !g_regex_match_simple("^[0-9a-f]{16}$", name, G_REGEX_RAW, 0);
        for (unsigned i = 0; i < lock->entries->len; i++)
            is_named |= g_str_has_suffix(((const Entry *)lock->entries->pdata[i])->recipe, line);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_named)
            unlink(path);
    }
    rmdir(folder);
}
