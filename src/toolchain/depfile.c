/* The prerequisite goes last in clang's own rule, so that `$<` and tools that read only one rule
 * keep working. */
#include "toolchain/depfile.h"

#include <string.h>

static GString *quote_for_make(const char *path) {
    GString *quoted = g_string_new(NULL);
    for (; *path; path++) {
        if (*path == ' ' || *path == '#')
            g_string_append_c(quoted, '\\');
        if (*path == '$')
            g_string_append_c(quoted, '$');
        g_string_append_c(quoted, *path);
    }
    return quoted;
}

static size_t end_of_first_rule(const char *text) {
    size_t end = 0;
    while (text[end] && (text[end] != '\n' || (end > 0 && text[end - 1] == '\\')))
        end++;
    return end;
}

bool depfile_add(const char *path, const char *prerequisite, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    g_autoptr(GString) quoted = quote_for_make(prerequisite);
    size_t end = end_of_first_rule(text);
    g_autofree char *patched = g_strdup_printf("%.*s \\\n  %s%s%s:\n", (int)end, text, quoted->str,
                                               text[end] ? text + end : "\n", quoted->str);
    return g_file_set_contents_full(path, patched, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}
