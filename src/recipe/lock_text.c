/* Reading and writing the lock's text. An entry is a `unit` line, its header lines in a fixed
 * order, and then the recipe's lines. */
#include "recipe/lock_profiles.h"

#include "support/files.h"
#include "support/words.h"

#include <errno.h>
#include <stdio.h>

enum { FORMAT_VERSION = 1, LARGEST_LOCK_MIB = 256 };

/* Of an entry that names none. */
enum { USUAL_LLVM = 22 };

static const char RECIPE_KEYWORDS[] =
    "knobs module functions finish inline loop choice nest function spare profile counts";
static const char CONFLICT_MARKERS[] = "<<<<<<<* =======* >>>>>>>* |||||||*";

/* Every compile reads the lock, so it goes by a line at a time and is never held whole. */
typedef struct {
    const char *path;
    FILE *stream;
    char *buffer;
    size_t room;
    bool met_nul;
    unsigned line;    /* Of `keyword` and `rest`. */
    GString *keyword; /* Empty at the end of the text. */
    GString *rest;
} Reader;

/* Without its indentation. NULL at the end of the text. */
static char *next_line(Reader *reader) {
    ssize_t length = getline(&reader->buffer, &reader->room, reader->stream);
    reader->met_nul |= length > 0 && strlen(reader->buffer) != (size_t)length;
    if (length < 0 || reader->met_nul)
        return NULL;
    char *at = reader->line++ ? reader->buffer : (char *)text_skip_mark(reader->buffer);
    while (g_ascii_isspace(*at))
        at++;
    return at;
}

static bool says_something(const char *line) {
    return *line && *line != '#';
}

static bool ends_entry(const char *line) {
    return *line == '<' || (*line == 'u' && g_str_has_prefix(line, "unit"));
}

static void advance_to(Reader *reader, bool (*is_wanted)(const char *line)) {
    char *at = next_line(reader);
    while (at && !is_wanted(at))
        at = next_line(reader);
    size_t length = at ? strcspn(at, " \t\r\n") : 0;
    g_string_append_len(g_string_truncate(reader->keyword, 0), at, (gssize)length);
    g_string_assign(reader->rest, at ? g_strstrip(at + length) : "");
}

static void advance(Reader *reader) {
    advance_to(reader, says_something);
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
    lock_add(lock, &(Entry){});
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

static bool read_entries(Reader *reader, Lock *lock, const char *source, GError **error) {
    advance(reader);
    if (reader->keyword->len && !read_version(reader, error))
        return false;
    while (reader->keyword->len) {
        if (is_at_other_unit(reader, source))
            advance_to(reader, ends_entry);
        else if (!read_entry(reader, lock, error))
            return false;
    }
    return true;
}

static bool refuse_nul(const char *path, GError **error) {
    return fail(error, ERROR_LOCK, "%s: holds NUL bytes, so it is not UTF-8 text", path);
}

/* Closes the stream. */
static Lock *read_stream(const char *path, FILE *stream, const char *source, GError **error) {
    g_autoptr(GString) keyword = g_string_new(NULL), rest = g_string_new(NULL);
    Reader reader = {path, stream, .keyword = keyword, .rest = rest};
    g_autoptr(Lock) lock = lock_new(path);
    bool is_read = stream && read_entries(&reader, lock, source, error);
    if (!stream || ferror(stream) || reader.met_nul) {
        const char *cause = g_strerror(errno);
        g_clear_error(error);
        is_read = reader.met_nul ? refuse_nul(path, error)
                                 : fail(error, ERROR_LOCK, "cannot read %s: %s", path, cause);
    }
    free(reader.buffer);
    if (stream)
        (void)fclose(stream);
    return is_read ? g_steal_pointer(&lock) : NULL;
}

Lock *lock_parse(const char *path, const char *text, const char *source, GError **error) {
    return read_stream(path, fmemopen((char *)text, strlen(text), "r"), source, error);
}

static bool is_within_limit(const char *path, GError **error) {
    return file_size(path) >> 20 < LARGEST_LOCK_MIB ||
           fail(error, ERROR_LOCK, "%s: a lock may hold at most %d MiB", path, LARGEST_LOCK_MIB);
}

char *lock_read_text(const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    gsize size;
    if (!is_within_limit(path, error))
        return NULL;
    if (!g_file_get_contents(path, &text, &size, &problem))
        fail(error, ERROR_LOCK, "%s", problem->message);
    else if (strlen(text) == size || refuse_nul(path, error))
        return g_steal_pointer(&text);
    return NULL;
}

Lock *lock_read(const char *path, const char *source, GError **error) {
    g_autoptr(Lock) lock =
        is_within_limit(path, error) ? read_stream(path, fopen(path, "re"), source, error) : NULL;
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
