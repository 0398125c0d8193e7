/* Reading and writing the lock's text. An entry is a `unit` line, its header lines in a fixed
 * order, and then the recipe's lines. */
#include "recipe/lock_profiles.h"

#include "support/files.h"
#include "support/words.h"

enum { FORMAT_VERSION = 1, LARGEST_LOCK_MIB = 256 };

/* Of an entry that names none. */
enum { USUAL_LLVM = 22 };

static const char RECIPE_KEYWORDS[] =
    "knobs module functions finish inline loop choice nest function spare profile counts";
static const char CONFLICT_MARKERS[] = "<<<<<<<* =======* >>>>>>>* |||||||*";

typedef struct {
    const char *path;
    const char *next; /* The text not yet read. */
    unsigned line;    /* Of `keyword` and `rest`. */
    GString *keyword; /* Empty at the end of the text. */
    GString *rest;
} Reader;

/* Moves to the next line that is neither blank nor a comment. */
static void advance(Reader *reader) {
    g_string_truncate(reader->keyword, 0);
    while (*reader->next && reader->keyword->len == 0) {
        const char *at = reader->next + strspn(reader->next, " \t\r");
        const char *end = at + strcspn(at, "\n");
        reader->next = end + (*end == '\n');
        reader->line++;
        if (*at == '#')
            continue;
        size_t length = strcspn(at, " \t\r\n");
        g_string_append_len(reader->keyword, at, (gssize)length);
        g_string_append_len(g_string_truncate(reader->rest, 0), at + length,
                            end - at - (gssize)length);
        g_string_set_size(reader->rest, strlen(g_strstrip(reader->rest->str)));
    }
}

/* Moves to the next entry without looking into this one, but for the marks of a merge conflict. */
static void skip_entry(Reader *reader) {
    for (const char *at; *(at = reader->next + strspn(reader->next, " \t")) && *at != '<' &&
                         !g_str_has_prefix(at, "unit");
         reader->line++) {
        const char *end = strchrnul(at, '\n');
        reader->next = end + (*end == '\n');
    }
    advance(reader);
}

static bool complain(const Reader *reader, const char *expected, GError **error) {
    if (word_matches(reader->keyword->str, CONFLICT_MARKERS))
        return fail(error, ERROR_LOCK,
                    "%s:%u: a merge conflict is unresolved; keep either side, then tune again",
                    reader->path, reader->line);
    return fail(error, ERROR_LOCK, "%s:%u: expected '%s'", reader->path, reader->line, expected);
}

static bool is_at(const Reader *reader, const char *keyword) {
    return g_str_equal(reader->keyword->str, keyword);
}

static bool read_version(Reader *reader, GError **error) {
    guint64 version;
    if (!is_at(reader, "hone-lock") ||
        !g_ascii_string_to_unsigned(reader->rest->str, 10, 1, G_MAXUINT, &version, NULL))
        return complain(reader, "hone-lock VERSION", error);
    if (version > FORMAT_VERSION)
        return fail(error, ERROR_LOCK, "%s:%u: format %s is from a newer hone; this one reads %d",
                    reader->path, reader->line, reader->rest->str, FORMAT_VERSION);
    advance(reader);
    return true;
}

/* `form` is the line as the documentation shows it; its first word is the keyword. */
static bool is_at_form(const Reader *reader, const char *form) {
    return reader->rest->len && g_str_has_prefix(form, reader->keyword->str) &&
           form[reader->keyword->len] == ' ';
}

static bool read_text(Reader *reader, const char *form, char **text, GError **error) {
    if (!is_at_form(reader, form) || !(*text = word_unescape(reader->rest->str)))
        return complain(reader, form, error);
    advance(reader);
    return true;
}

static bool read_hash(Reader *reader, const char *form, Hash *hash, GError **error) {
    if (!is_at_form(reader, form) || !hash_read(reader->rest->str, hash))
        return complain(reader, form, error);
    advance(reader);
    return true;
}

static bool read_score(Reader *reader, const char *form, Score *score, GError **error) {
    char *end;
    *score = g_ascii_strtod(reader->rest->str, &end);
    if (!is_at_form(reader, form) || *end || !isfinite(*score))
        return complain(reader, form, error);
    advance(reader);
    return true;
}

static bool read_llvm(Reader *reader, unsigned *other, GError **error) {
    guint64 major = USUAL_LLVM;
    if (is_at(reader, "llvm")) {
        if (!g_ascii_string_to_unsigned(reader->rest->str, 10, 1, G_MAXUINT, &major, NULL))
            return complain(reader, "llvm VERSION", error);
        advance(reader);
    }
    *other = major == HONE_LLVM_MAJOR ? 0 : (unsigned)major;
    return true;
}

/* Blank lines stand in for skipped ones, so that later messages can name the right line. */
static char *read_recipe(Reader *reader) {
    GString *recipe = g_string_new(NULL);
    for (unsigned line = reader->line; word_matches(reader->keyword->str, RECIPE_KEYWORDS);
         advance(reader)) {
        for (; line < reader->line; line++)
            g_string_append_c(recipe, '\n');
        g_string_append(recipe, reader->keyword->str);
        g_string_append(reader->rest->len ? g_string_append_c(recipe, ' ') : recipe,
                        reader->rest->str);
    }
    return g_string_free(recipe, false);
}

static bool is_at_other_unit(const Reader *reader, const char *source) {
    g_autofree char *named =
        source && is_at(reader, "unit") ? word_unescape(reader->rest->str) : NULL;
    return named && !g_str_equal(named, source);
}

static bool read_entry(Reader *reader, Lock *lock, GError **error) {
    lock_add(lock, &(Entry){0});
    Entry *entry = lock->entries->pdata[lock->entries->len - 1];
    if (!read_text(reader, "unit SOURCE", &entry->identity.source, error) ||
        !read_text(reader, "target TRIPLE CPU LEVEL MODEL", &entry->identity.target, error) ||
        !read_llvm(reader, &entry->other_llvm, error) ||
        !read_hash(reader, "flags HASH", &entry->identity.flags, error) ||
        !read_hash(reader, "code HASH", &entry->identity.code, error) ||
        !read_text(reader, "objective NAME", &entry->objective, error) ||
        !read_score(reader, "baseline SCORE", &entry->baseline, error) ||
        !read_score(reader, "tuned SCORE", &entry->score, error))
        return false;
    entry->line = reader->line;
    entry->recipe = read_recipe(reader);
    return true;
}

Lock *lock_parse(const char *path, const char *text, const char *source, GError **error) {
    g_autoptr(GString) keyword = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(NULL);
    Reader reader = {path, text_skip_mark(text), 0, keyword, rest};
    advance(&reader);
    g_autoptr(Lock) lock = lock_new(path);
    if (keyword->len && !read_version(&reader, error))
        return NULL;
    while (keyword->len) {
        if (is_at_other_unit(&reader, source))
            skip_entry(&reader);
        else if (!read_entry(&reader, lock, error))
            return NULL;
    }
    return g_steal_pointer(&lock);
}

char *lock_read_text(const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    gsize size;
    if (file_size(path) >> 20 >= LARGEST_LOCK_MIB)
        fail(error, ERROR_LOCK, "%s: a lock may hold at most %d MiB", path, LARGEST_LOCK_MIB);
    else if (!g_file_get_contents(path, &text, &size, &problem))
        fail(error, ERROR_LOCK, "%s", problem->message);
    else if (strlen(text) != size)
        fail(error, ERROR_LOCK, "%s: holds NUL bytes, so it is not UTF-8 text", path);
    else
        return g_steal_pointer(&text);
    return NULL;
}

Lock *lock_read(const char *path, const char *source, GError **error) {
    g_autofree char *text = lock_read_text(path, error);
    g_autoptr(Lock) lock = text ? lock_parse(path, text, source, error) : NULL;
    return lock && lock_load_profiles(lock, error) ? g_steal_pointer(&lock) : NULL;
}

static void write_score(GString *text, const char *keyword, Score score) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "  %s %s\n", keyword,
                           g_ascii_formatd(digits, sizeof digits, "%.15g", score));
}

static void write_entry(GString *text, const Entry *entry) {
    g_autofree char *source = word_escape(entry->identity.source);
    g_string_append_printf(text,
                           "\nunit %s\n  target %s\n  llvm %u\n  flags " HASH_FORMAT
                           "\n  code " HASH_FORMAT "\n  objective %s\n",
                           source, entry->identity.target,
                           entry->other_llvm ? entry->other_llvm : HONE_LLVM_MAJOR,
                           entry->identity.flags, entry->identity.code, entry->objective);
    write_score(text, "baseline", entry->baseline);
    write_score(text, "tuned", entry->score);
    g_auto(GStrv) lines = g_strsplit(entry->recipe, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(text, "  %s\n", *line);
}

static int compare_entries(const void *a, const void *b) {
    return identity_compare(&(*(const Entry *const *)a)->identity,
                            &(*(const Entry *const *)b)->identity);
}

char *lock_format(Lock *lock) {
    g_ptr_array_sort(lock->entries, compare_entries);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "hone-lock %d\n# Written by `hone tune`. Commit it.\n", FORMAT_VERSION);
    for (unsigned i = 0; i < lock->entries->len; i++)
        write_entry(text, lock->entries->pdata[i]);
    return g_string_free(text, false);
}
