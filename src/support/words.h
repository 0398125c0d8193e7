/* Lists of words: command lines, and the lines of a lock. */
#pragma once

#include <glib.h>

/* An array that owns its strings and keeps a NULL after the last. */
typedef GPtrArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_ptr_array_unref)

Words *words_new(void);
void words_add(Words *words, const char *word);
void words_add_all(Words *words, const char *const *more);
bool words_contain(const Words *words, const char *word);

static inline const char *const *words_of(const Words *words) {
    return (const char *const *)words->pdata;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Splits at white space. */
Words *words_split(const char *text);

/* Makes any name one word, by writing spaces, controls, `%` and stray bytes as %XX. */
char *word_escape(const char *name);

/* NULL if the escapes are malformed. */
char *word_unescape(const char *word);

/* Whether any of the space-separated patterns matches: a literal, or a prefix followed by `*`. */
bool word_matches(const char *word, const char *patterns);

/* The text after its UTF-8 byte-order mark, if it has one. */
const char *text_skip_mark(const char *text);

/* A tree that owns its keys, which are strings, and frees its values with `free_value` if any. */
GTree *tree_of_names_new(GDestroyNotify free_value);

#define FOR_EACH_NODE(node, tree)                                                                  \
    for (GTreeNode *node = g_tree_node_first(tree); node; (node) = g_tree_node_next(node))
