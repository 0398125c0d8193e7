/* The model's file: a line for each fact, under the `expert` that it belongs to. */
#include "knowledge/knowledge.h"

#define MAGIC "hone-model"
#define VERSION 1

static const char *const POOL_NAMES[] = {"default", "classic"};

/* Weights beyond this mean nothing. */
static const double LARGEST_WEIGHT = 1000;

static bool read_name(const char *word, const char *const *names, unsigned count, unsigned *index,
                      GError **error) {
    for (*index = 0; *index < count; ++*index)
        if (g_str_equal(word, names[*index]))
            return true;
    return fail(error, ERROR_LOCK, "unexpected '%s'", word);
}

static bool read_number(const char *word, unsigned least, unsigned most, unsigned *number,
                        GError **error) {
    uint64_t value = 0;
    bool is_read = least <= most && g_ascii_string_to_unsigned(word, 10, least, most, &value, NULL);
    *number = (unsigned)value;
    return is_read ||
           fail(error, ERROR_LOCK, "'%s' is not a number from %u to %u", word, least, most);
}

/* start GRAIN NUMBER PART GENE... */
static bool read_start(Expert *expert, const char *const *words, GError **error) {
    unsigned grain, number, part;
    if (!read_name(words[1], GRAIN_NAMES, GRAIN_COUNT, &grain, error))
        return false;
    GPtrArray *recipes = expert->repertoires[grain].recipes;
    if (!read_number(words[2], 1, MIN(recipes->len + 1, MOST_RECIPES), &number, error) ||
        !read_name(words[3], PART_NAMES, PART_COUNT, &part, error))
        return false;
    if (number > recipes->len)
        g_ptr_array_add(recipes, recipe_new());
    return part_read(part, words + 4, &((Recipe *)recipes->pdata[number - 1])->parts[part], error);
}

/* like GRAIN NUMBER,NUMBER... PROPERTY... */
static bool read_kindred(Expert *expert, const char *const *words, GError **error) {
    unsigned grain;
    if (!read_name(words[1], GRAIN_NAMES, GRAIN_COUNT, &grain, error))
        return false;
    Repertoire *repertoire = &expert->repertoires[grain];
    g_autofree char *properties = g_strjoinv(" ", (GStrv)words + 3);
    Kindred kindred = {properties_parse(properties)};
    g_auto(GStrv) numbers = g_strsplit(words[2], ",", MOST_RECIPES);
    for (char **text = numbers; *text; text++) {
        unsigned number;
        if (!read_number(*text, 1, repertoire->recipes->len, &number, error))
            return false;
        kindred.order[kindred.count++] = number - 1;
    }
    g_array_append_val(repertoire->kindreds, kindred);
    return true;
}

/* belief|surrogate PART ACTION KIND FACT:WEIGHT... */
static bool read_weights(Expert *expert, const char *const *words, GError **error) {
    unsigned part;
    Cue cue;
    if (!read_name(words[1], PART_NAMES, PART_COUNT, &part, error) ||
        !cue_read_subject(part, words[2], words[3], &cue, error))
        return false;
    const Lore *lore = &expert->lores[part];
    for (const char *const *word = words + 4; *word; word++) {
        const char *colon = strrchr(*word, ':');
        char *end = NULL;
        double weight = colon ? g_ascii_strtod(colon + 1, &end) : 0;
        if (!colon || *end || !(fabs(weight) <= LARGEST_WEIGHT))
            return fail(error, ERROR_LOCK, "'%s' has no weight", *word);
        g_autofree char *fact = g_strndup(*word, (size_t)(colon - *word));
        if (!cue_read_fact(part, fact, &cue, error))
            return false;
        weights_set(g_str_equal(*words, "belief") ? lore->belief : lore->surrogate, cue, weight);
    }
    return true;
}

/* rule|avoid PART ACTION KIND GAINS TRIES BOUND... */
static bool read_leaf(Expert *expert, const char *const *words, GError **error) {
    unsigned part;
    Leaf leaf = {.is_futile = g_str_equal(*words, "avoid")};
    if (!read_name(words[1], PART_NAMES, PART_COUNT, &part, error) ||
        !cue_read_subject(part, words[2], words[3], &leaf.subject, error) ||
        !read_number(words[4], 0, G_MAXUINT, &leaf.gains, error) ||
        !read_number(words[5], 0, G_MAXUINT, &leaf.tries, error))
        return false;
    for (const char *const *word = words + 6; *word; word++, leaf.depth++) {
        if (leaf.depth == MOST_BOUNDS)
            return fail(error, ERROR_LOCK, "a rule may have at most %d bounds", MOST_BOUNDS);
        g_autoptr(GString) fact = g_string_new(*word);
        g_string_replace(fact, ">=", "=", 1);
        leaf.bounds[leaf.depth].is_below = g_string_replace(fact, "<", "=", 1);
        leaf.bounds[leaf.depth].cue = leaf.subject;
        if (!cue_read_fact(part, fact->str, &leaf.bounds[leaf.depth].cue, error))
            return false;
    }
    g_array_append_val(expert->lores[part].leaves, leaf);
    return true;
}

static const struct {
    const char *keywords;
    unsigned least_words;
    bool (*read)(Expert *expert, const char *const *words, GError **error);
} LINES[] = {{"start", 4, read_start},
             {"like", 3, read_kindred},
             {"belief surrogate", 4, read_weights},
             {"rule avoid", 6, read_leaf}};

typedef struct {
    Knowledge *knowledge;
    const char *family;
    bool has_version, is_skipping;
} Reader;

/* expert OBJECTIVE FAMILY POOL */
static bool read_expert(Reader *reader, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    unsigned pool;
    if (line->len != 4)
        return fail(error, ERROR_LOCK, "an expert has an objective, a family and a pool");
    if (!read_name(words[3], POOL_NAMES, G_N_ELEMENTS(POOL_NAMES), &pool, error))
        return false;
    reader->is_skipping = reader->family && !g_str_equal(words[2], reader->family);
    g_ptr_array_add(reader->knowledge, expert_new(field_of(words[1], words[2], pool)));
    return true;
}

static bool read_line(Reader *reader, const char *text, GError **error) {
    text += strspn(text, " \t\r");
    if (!*text || *text == '#' || (reader->is_skipping && !g_str_has_prefix(text, "expert")))
        return true;
    g_autoptr(Words) line = words_split(text);
    const char *const *words = words_of(line);
    const Knowledge *experts = reader->knowledge;
    unsigned version;
    if (line->len == 0)
        return true;
    if (!reader->has_version) {
        if (line->len != 2 || !g_str_equal(*words, MAGIC) ||
            !read_number(words[1], 1, G_MAXUINT, &version, NULL))
            return fail(error, ERROR_LOCK, "this is not a model of hone's");
        return (reader->has_version = version <= VERSION) ||
               fail(error, ERROR_LOCK, "this model is from a newer hone");
    }
    if (g_str_equal(*words, "expert"))
        return read_expert(reader, line, error);
    for (size_t i = 0; experts->len && i < G_N_ELEMENTS(LINES); i++)
        if (word_matches(*words, LINES[i].keywords))
            return line->len >= LINES[i].least_words
                       ? LINES[i].read(experts->pdata[experts->len - 1], words, error)
                       : fail(error, ERROR_LOCK, "this line is cut short");
    return fail(error, ERROR_LOCK, "unexpected '%s'", *words);
}

Knowledge *knowledge_parse(const char *path, const char *text, const char *family, GError **error) {
    g_autoptr(Knowledge) knowledge = knowledge_new();
    Reader reader = {knowledge, family};
    g_auto(GStrv) lines = g_strsplit_set(text_skip_mark(text), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (!read_line(&reader, lines[i], error)) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return NULL;
        }
    }
    if (!reader.has_version)
        fail(error, ERROR_LOCK, "%s is empty, and so not a model", path);
    return reader.has_version ? g_steal_pointer(&knowledge) : NULL;
}

static void write_repertoire(const Repertoire *repertoire, Grain grain, GString *text) {
    for (unsigned i = 0; i < repertoire->recipes->len; i++) {
        const Recipe *recipe = repertoire->recipes->pdata[i];
        for (Part part = 0; part < PART_COUNT; part++) {
            g_autofree char *genes = part_format(part, &recipe->parts[part]);
            if (*genes || part == PART_FUNCTIONS)
                g_string_append_printf(text, "start %s %u %s%s%s\n", GRAIN_NAMES[grain], i + 1,
                                       PART_NAMES[part], *genes ? " " : "", genes);
        }
    }
    for (unsigned i = 0; i < repertoire->kindreds->len; i++) {
        const Kindred *kindred = &g_array_index(repertoire->kindreds, Kindred, i);
        g_string_append_printf(text, "like %s", GRAIN_NAMES[grain]);
        for (unsigned at = 0; at < kindred->count; at++)
            g_string_append_printf(text, "%c%u", at ? ',' : ' ', kindred->order[at] + 1);
        g_autofree char *properties = properties_format(&kindred->centre);
        g_string_append_printf(text, " %s\n", properties);
    }
}

static int compare_keys(const void *a, const void *b) {
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

static bool have_one_subject(const GList *a, const GList *b) {
    return a && b && cue_of_key(a->data).kind == cue_of_key(b->data).kind &&
           cue_of_key(a->data).action == cue_of_key(b->data).action;
}

static void write_weights(const char *keyword, Part part, CueWeights *weights, GString *text) {
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(weights), compare_keys);
    for (const GList *key = keys; key; key = key->next) {
        Cue cue = cue_of_key(key->data);
        if (!have_one_subject(key->prev, key)) {
            g_string_append_printf(text, "%s %s ", keyword, PART_NAMES[part]);
            cue_write_subject(part, cue, text);
        }
        cue_write_fact(part, cue, "=", g_string_append_c(text, ' '));
        g_string_append_printf(text, ":%g%s", weights_get(weights, cue),
                               have_one_subject(key, key->next) ? "" : "\n");
    }
}

static void write_lore(const Lore *lore, Part part, GString *text) {
    for (unsigned i = 0; i < lore->leaves->len; i++) {
        const Leaf *leaf = &g_array_index(lore->leaves, Leaf, i);
        g_string_append_printf(text, "%s %s ", leaf->is_futile ? "avoid" : "rule",
                               PART_NAMES[part]);
        cue_write_subject(part, leaf->subject, text);
        g_string_append_printf(text, " %u %u", leaf->gains, leaf->tries);
        leaf_write_bounds(part, leaf, text);
        g_string_append_c(text, '\n');
    }
    write_weights("belief", part, lore->belief, text);
    write_weights("surrogate", part, lore->surrogate, text);
}

char *knowledge_format(const Knowledge *knowledge) {
    GString *text = g_string_new(MAGIC " " G_STRINGIFY(VERSION) "\n");
    for (unsigned i = 0; i < knowledge->len; i++) {
        const Expert *expert = knowledge->pdata[i];
        g_string_append_printf(text, "\nexpert %s %s %s\n", expert->field.objective,
                               expert->field.family, POOL_NAMES[expert->field.is_classic]);
        for (Grain grain = 0; grain < GRAIN_COUNT; grain++)
            write_repertoire(&expert->repertoires[grain], grain, text);
        for (Part part = 0; part < PART_COUNT; part++)
            write_lore(&expert->lores[part], part, text);
    }
    return g_string_free(text, false);
}
