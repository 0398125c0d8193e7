/* GNU response-file syntax: white space separates, quotes group, a backslash escapes anywhere.
 * g_shell_parse_argv differs on `#` and on backslashes inside quotes, so it cannot serve. */
#include "toolchain/response.h"

enum { MAX_NESTING = 64 };

static Words *tokenise(const char *text) {
    Words *words = words_new();
    g_autoptr(GString) word = g_string_new(NULL);
    char quote = 0;
    for (;; text++) {
        if (*text == '\\' && text[1]) {
            g_string_append_c(word, *++text);
        } else if (*text && *text == quote) {
            quote = 0;
        } else if (!quote && (*text == '"' || *text == '\'')) {
            quote = *text;
        } else if (*text && (quote || !g_ascii_isspace(*text))) {
            g_string_append_c(word, *text);
        } else {
            if (word->len)
                words_add(words, word->str);
            g_string_truncate(word, 0);
            if (!*text)
                return words;
        }
    }
}

static bool expand(const char *const *arguments, int depth, Words *into) {
    for (; *arguments; arguments++) {
        if (**arguments != '@') {
            words_add(into, *arguments);
            continue;
        }
        const char *path = *arguments + 1;
        g_autofree char *text = NULL;
        if (depth == MAX_NESTING || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            !g_file_get_contents(path, &text, NULL, NULL))
            return false;
        g_autoptr(Words) inner = tokenise(text_skip_mark(text));
        if (!expand(words_of(inner), depth + 1, into))
            return false;
    }
    return true;
}

Words *response_expand(const char *const *arguments) {
    g_autoptr(Words) expanded = words_new();
    return expand(arguments, 0, expanded) ? g_steal_pointer(&expanded) : NULL;
}
