/* Word lists on GPtrArray, and the escaping that keeps a name in one word. */
#include "support/words.h"

#include <string.h>

Words *words_new(void) {
    return g_ptr_array_new_null_terminated(1, g_free, true);
}

void words_add(Words *words, const char *word) {
    g_ptr_array_add(words, g_strdup(word));
}

void words_add_all(Words *words, const char *const *more) {
    for (; *more; more++)
        words_add(words, *more);
}

bool words_contain(const Words *words, const char *word) {
    return g_strv_contains(words_of(words), word);
}

Words *words_split(const char *text) {
    static const char spaces[] = " \t\r\n";
    Words *words = words_new();
    while (*(text += strspn(text, spaces))) {
        size_t length = strcspn(text, spaces);
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    return words;
}

char *word_escape(const char *name) {
    return g_uri_escape_string(name, "!$&'()*+,/:;<=>?@[]", true);
}

char *word_unescape(const char *word) {
    return g_uri_unescape_string(word, NULL);
}

bool word_matches(const char *word, const char *patterns) {
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        bool open = patterns[length - 1] == '*';
        if (strncmp(word, patterns, length - open) == 0 && (open || !word[length]))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

const char *text_skip_mark(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return g_str_has_prefix(text, mark) ? text + strlen(mark) : text;
}

static int compare_names(const void *a, const void *b, void *) {
    return strcmp(a, b);
}

GTree *tree_of_names_new(GDestroyNotify free_value) {
    return g_tree_new_full(compare_names, NULL, g_free, free_value);
}
