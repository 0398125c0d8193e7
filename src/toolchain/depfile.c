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

bool depfile_forget(const char *path, const char *prefix, GError **error) {
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return true;
    g_autofree char *literal = g_regex_escape_string(prefix, -1);
    g_autofree char *pattern = g_strdup_printf("( \\\\\\n *|\\n)%s.*?(?=( \\\\)?\\n)", literal);
    g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *mended = g_regex_replace_literal(mention, text, -1, 0, "", 0, NULL);
    return g_file_set_contents_full(path, mended, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}
