/* Sequences are counted, not visited: each level passes its numbers along the atlas's edges. */
#include "study/enumeration.h"

#include "recipe/strings.h"
#include "support/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The sequences of one length that end in one state, with one memory of the rules. */
typedef struct {
    uint32_t state;
    unsigned memory;
    uint64_t count;
    uint64_t first; /* The lowest code among them. */
} Bundle;

/* Bundles stay in the order of their first codes. */
static GArray *extend(const Study *study, const Atlas *atlas, const GArray *bundles) {
    GArray *longer = g_array_new(false, false, sizeof(Bundle));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < bundles->len; i++) {
        for (unsigned letter = 0; letter < atlas->letters; letter++) {
            Bundle bundle = g_array_index(bundles, Bundle, i);
            if (!rules_advance(&study->space->rules, space_letter(study->space, letter).kind,
                               &bundle.memory))
                continue;
            bundle.state = atlas_step(atlas, bundle.state, letter);
            bundle.first = bundle.first * atlas->letters + letter;
            void *key = GSIZE_TO_POINTER((size_t)bundle.state << MOST_RULES | bundle.memory);
            unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, key));
            if (position)
                g_array_index(longer, Bundle, position - 1).count += bundle.count;
            else
                g_hash_table_insert(positions, key,
                                    GUINT_TO_POINTER(g_array_append_val(longer, bundle)->len));
        }
    }
    return longer;
}

static int compare_bundles(const void *a, const void *b, void *atlas) {
    Score first = atlas_score(atlas, ((const Bundle *)a)->state);
    Score second = atlas_score(atlas, ((const Bundle *)b)->state);
    return (first > second) - (first < second);
}

static char *spell_score(Score score, char *digits) {
    return g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.17g", score);
}

static json_t *spell_first(const Study *study, const Bundle *bundle) {
    Sequence string =
        bundle ? atlas_decode(study, bundle->first, study->space->length) : (Sequence){};
    return bundle ? study_spell(study, &string) : json_null();
}

json_t *enumeration_summarise(const Study *study, const Atlas *atlas) {
    g_autoptr(GArray) bundles = g_array_new(false, false, sizeof(Bundle));
    g_array_append_vals(bundles, &(Bundle){STATE_ROOT, 0, 1}, 1);
    for (unsigned depth = 0; depth < atlas->length; depth++) {
        g_autoptr(GArray) shorter = bundles;
        bundles = extend(study, atlas, shorter);
    }
    g_array_sort_with_data(bundles, compare_bundles, (void *)atlas);
    json_t *histogram = json_object();
    const Bundle *best = NULL, *worst = NULL, *failed = NULL;
    json_int_t sequences = 0, rejected = 0;
    for (const Bundle *bundle = (const Bundle *)bundles->data;
         bundle < (const Bundle *)bundles->data + bundles->len; bundle++) {
        if (!rules_may_end(&study->space->rules, bundle->memory))
            continue;
        sequences += (json_int_t)bundle->count;
        if (atlas_score(atlas, bundle->state) == SCORE_FAILED) {
            rejected += (json_int_t)bundle->count;
            failed = failed ? failed : bundle;
            continue;
        }
        best = best ? best : bundle;
        worst = bundle;
        char key[G_ASCII_DTOSTR_BUF_SIZE];
        json_int_t before = json_integer_value(
            json_object_get(histogram, spell_score(atlas_score(atlas, bundle->state), key)));
        json_object_set_new(histogram, key, json_integer(before + (json_int_t)bundle->count));
    }
    return json_pack("{sI si so so so so sI so so}", "sequences", sequences, "states",
                     (int)atlas->scores->len - 1, "best",
                     json_score(atlas_score(atlas, best ? best->state : STATE_FAILED)),
                     "best_sequence", spell_first(study, best), "worst",
                     json_score(atlas_score(atlas, worst ? worst->state : STATE_FAILED)),
                     "worst_sequence", spell_first(study, worst), "rejected", rejected,
                     "rejected_sequence", spell_first(study, failed), "histogram", histogram);
}

typedef struct {
    const Study *study;
    const Atlas *atlas;
    Words *letters; /* As written, with anything that parts them. */
    char **endings; /* By state: the rest of a row, once it has been needed. */
    GString *row;
    FILE *file;
} Export;

static const char *ending_of(const Export *export, uint32_t state) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    Score score = atlas_score(export->atlas, state);
    if (!export->endings[state])
        export->endings[state] =
            g_strconcat(",", score == SCORE_FAILED ? "" : spell_score(score, digits), "\n", NULL);
    return export->endings[state];
}

static void write_rows(const Export *export, uint32_t state, unsigned memory, unsigned depth) {
    const Space *space = export->study->space;
    gsize length = export->row->len;
    if (depth == export->atlas->length) {
        if (rules_may_end(&space->rules, memory))
            (void)fputs_unlocked(g_string_append(export->row, ending_of(export, state))->str +
                                     (*export->row->str == ' '),
                                 export->file);
        return;
    }
    for (unsigned letter = 0; letter < export->atlas->letters && !interrupt_pending(); letter++) {
        unsigned after = memory;
        g_string_append(g_string_truncate(export->row, length), export->letters->pdata[letter]);
        if (rules_advance(&space->rules, space_letter(space, letter).kind, &after))
            write_rows(export, atlas_step(export->atlas, state, letter), after, depth + 1);
    }
}

static void write_table(const Study *study, const Atlas *atlas, FILE *file) {
    const Pool *pool = &study->options->bounds.pool;
    g_autoptr(Words) letters = words_new();
    for (unsigned letter = 0; letter < atlas->letters; letter++) {
        g_autofree char *text =
            string_format(&(Sequence){1, {space_letter(study->space, letter)}}, pool);
        g_ptr_array_add(letters, g_strconcat(pool->letters ? "" : " ", text, NULL));
    }
    g_autoptr(GPtrArray) endings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(endings, (int)atlas->scores->len);
    g_autoptr(GString) row = g_string_new(NULL);
    (void)fputs("sequence,score\n", file);
    write_rows(&(Export){study, atlas, letters, (char **)endings->pdata, row, file}, STATE_ROOT, 0,
               0);
}

bool enumeration_export(const Study *study, const Atlas *atlas, const char *path, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    bool is_stream =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *draft = g_strconcat(real ? real : path, ".XXXXXX", NULL);
    int descriptor = is_stream ? open(path, O_WRONLY | O_CLOEXEC)
                               : g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return fail(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
    write_table(study, atlas, file);
    bool is_whole = !ferror(file) && !interrupt_pending();
    if (fclose(file) == 0 && is_whole && (is_stream || rename(draft, real ? real : path) == 0))
        return true;
    fail(error, interrupt_pending() ? ERROR_INTERRUPTED : ERROR_FAILED, "cannot write %s: %s", path,
         g_strerror(interrupt_pending() ? EINTR : errno));
    unlink(draft);
    return false;
}
