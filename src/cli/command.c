/* Option parsing with GOption, and JSON output. */
#include "cli/command.h"

#include "store/store.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/words.h"

enum { MOST_JOBS = 1024, JSON_DIGITS = 10 };

void common_clear(Common *common) {
    g_free(common->lock);
    g_strfreev(common->operands);
}

/* The lock in force here, or else a new one here. */
static char *choose_lock(const char *named) {
    named = named ? named : g_getenv(LOCK_VARIABLE);
    if (named && *named)
        return path_resolve(NULL, named);
    g_autofree char *here = path_resolve(NULL, LOCK_NAME);
    g_autofree char *folder = g_path_get_dirname(here);
    char *found = lock_locate(folder);
    return found ? found : g_steal_pointer(&here);
}

bool command_parse(const Subcommand *command, const char *const *argv, const GOptionEntry *entries,
                   Common *common, GError **error) {
    g_autofree char *lock = NULL;
    common->jobs = (int)g_get_num_processors();
    const GOptionEntry shared[] = {
        {"lock", 0, 0, G_OPTION_ARG_FILENAME, (void *)&lock,
         "The lock (default: the nearest " LOCK_NAME " on the way up, or a new one here)", "FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &common->jobs, "Workers (default: all cores)", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &common->json, "Print the result as JSON", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&common->operands, NULL,
         NULL},
        {}};
    g_autoptr(Words) own = words_new();
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        /* GOption does not know make's `-j4`. */
        bool is_joined = g_str_has_prefix(*argv, "-j") && g_ascii_isdigit((*argv)[2]);
        words_add_all(own, is_joined ? WORDS("-j", *argv + 2) : WORDS(*argv));
    }
    common->rest = *argv ? argv + 1 : NULL;

    g_autofree char *name = g_strconcat("hone ", command->name, NULL);
    g_set_prgname(name);
    g_log_writer_default_set_use_stderr(true);
    g_autoptr(GOptionContext) context = g_option_context_new(command->synopsis);
    g_option_context_set_summary(context, command->summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, shared, NULL);
    g_auto(GStrv) parsed = g_strdupv((GStrv)words_of(own));
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &parsed, &problem))
        return fail(error, ERROR_USAGE, "%s", problem->message);
    common->lock = choose_lock(lock);
    return (common->jobs >= 1 && common->jobs <= MOST_JOBS) ||
           fail(error, ERROR_USAGE, "-j must be from 1 to %d", MOST_JOBS);
}

bool options_read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                         uint64_t *number, GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           fail(error, ERROR_USAGE, "%s '%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                option, text, least, most);
}

bool command_check_output(const char *path, bool may_stream, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!*path)
        return fail(error, ERROR_USAGE, "the name of the file to write is empty");
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_FAILED, "cannot write %s: there is no folder %s", path, folder);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_FAILED, "cannot write %s: it is a folder", path);
    return may_stream || !g_file_test(path, G_FILE_TEST_EXISTS) ||
           g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           fail(error, ERROR_FAILED, "cannot write %s: it is not a plain file", path);
}

unsigned command_drop_foreign_entries(Lock *lock) {
    unsigned other = 0;
    for (unsigned i = lock->entries->len; i-- > 0;) {
        if (((const Entry *)lock->entries->pdata[i])->other_llvm) {
            other = ((const Entry *)lock->entries->pdata[i])->other_llvm;
            g_ptr_array_remove_index(lock->entries, i);
        }
    }
    return other;
}

static GPtrArray *choose_entries(Lock *lock, GStrv sources, GError **error) {
    unsigned other = command_drop_foreign_entries(lock);
    if (other && lock->entries->len == 0) {
        fail(error, ERROR_FAILED, "%s was tuned with LLVM %u, and this hone has %d; tune again",
             lock->path, other, HONE_LLVM_MAJOR);
        return NULL;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    if (!sources)
        g_ptr_array_extend(entries, lock->entries, NULL, NULL);
    for (; sources && *sources; sources++) {
        g_autofree char *path = path_resolve(NULL, *sources);
        g_autofree char *name = lock_source_name(lock->path, path);
        unsigned before = entries->len;
        for (unsigned i = 0; i < lock->entries->len; i++)
            if (g_str_equal(((Entry *)lock->entries->pdata[i])->identity.source, name))
                g_ptr_array_add(entries, lock->entries->pdata[i]);
        if (entries->len == before) {
            fail(error, ERROR_FAILED, "%s has no entry for %s", lock->path, name);
            return NULL;
        }
    }
    return g_steal_pointer(&entries);
}

GPtrArray *command_choose_entries(const Common *common, Lock **lock, GError **error) {
    if (common->rest)
        fail(error, ERROR_USAGE, "this command takes no build");
    else if (!g_file_test(common->lock, G_FILE_TEST_EXISTS))
        fail(error, ERROR_FAILED, "there is no %s; run `hone tune` first", common->lock);
    else
        *lock = lock_read(common->lock, NULL, error);
    interrupt_install();
    return *lock ? choose_entries(*lock, common->operands, error) : NULL;
}

void result_keep(const char *lock, const char *title, const json_t *result) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(lock, &error);
    g_autofree char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    if (!store || !store_put_result(store, title, text, &error))
        (void)fprintf(stderr, "hone: `hone report` will lack this result: %s\n", error->message);
}

void json_print(json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(value);
}
