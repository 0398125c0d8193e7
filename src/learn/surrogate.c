/* A support-vector machine that tells a sequence which beats its leader from one which does not.
 * Its kernel is linear, so its support vectors add up to one weight for each cue. */
#include "learn/learners.h"

#include "support/random.h"

#include <libsvm/svm.h>

/* Of each class. Training takes time in the square of this. */
enum { MOST_EXAMPLES = 3000 };

/* A cue must be in so many examples. */
enum { LEAST_SUPPORT = 8 };

static const double PENALTY = 0.05;
static const double LEAST_WEIGHT = 0.1;
static const double CACHE_MEGABYTES = 160;
static const double TOLERANCE = 0.01;

static void stay_quiet(const char *) {}

/* As many that gained as did not, by turns. */
static GPtrArray *draw_examples(const GArray *rows, Fold fold) {
    g_autoptr(GPtrArray) good = g_ptr_array_new(), bad = g_ptr_array_new();
    FOR_EACH_ROW (row, rows) {
        if (fold_trains(fold, row->project))
            g_ptr_array_add(row->gain > 0 ? good : bad, (Row *)row);
    }
    g_autoptr(GRand) random = random_new(rows->len);
    GPtrArray *examples = g_ptr_array_new();
    while (good->len && bad->len && examples->len < 2 * MOST_EXAMPLES) {
        g_ptr_array_add(examples,
                        g_ptr_array_steal_index_fast(good, random_below(random, good->len)));
        g_ptr_array_add(examples,
                        g_ptr_array_steal_index_fast(bad, random_below(random, bad->len)));
    }
    return examples;
}

static GHashTable *count_support(const GPtrArray *examples) {
    GHashTable *support = g_hash_table_new(NULL, NULL);
    Cue cues[MOST_CUES];
    for (unsigned i = 0; i < examples->len; i++) {
        for (unsigned at = cues_of(&((const Row *)examples->pdata[i])->edit, cues); at-- > 0;) {
            unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(support, cue_key(cues[at])));
            g_hash_table_insert(support, cue_key(cues[at]), GUINT_TO_POINTER(count + 1));
        }
    }
    return support;
}

static int compare_nodes(const void *a, const void *b) {
    return ((const struct svm_node *)a)->index - ((const struct svm_node *)b)->index;
}

/* A cue's index is its position in `keys`, plus one. */
static struct svm_node *encode(const Row *row, GHashTable *support, GHashTable *indices,
                               GPtrArray *keys) {
    Cue cues[MOST_CUES];
    unsigned count = cues_of(&row->edit, cues), kept = 0;
    struct svm_node *nodes = g_new(struct svm_node, count + 1);
    for (unsigned i = 0; i < count; i++) {
        void *key = cue_key(cues[i]);
        if (GPOINTER_TO_UINT(g_hash_table_lookup(support, key)) < LEAST_SUPPORT)
            continue;
        if (!g_hash_table_contains(indices, key)) {
            g_ptr_array_add(keys, key);
            g_hash_table_insert(indices, key, GUINT_TO_POINTER(keys->len));
        }
        nodes[kept++] = (struct svm_node){GPOINTER_TO_INT(g_hash_table_lookup(indices, key)), 1};
    }
    qsort(nodes, kept, sizeof *nodes, compare_nodes);
    nodes[kept] = (struct svm_node){-1};
    return nodes;
}

void surrogate_fit(const GArray *rows, Fold fold, CueWeights *weights) {
    g_autoptr(GPtrArray) examples = draw_examples(rows, fold);
    if (examples->len == 0)
        return;
    g_autoptr(GHashTable) support = count_support(examples);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) keys = g_ptr_array_new(), vectors = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *labels = g_new(double, examples->len);
    for (unsigned i = 0; i < examples->len; i++) {
        g_ptr_array_add(vectors, encode(examples->pdata[i], support, indices, keys));
        labels[i] = ((const Row *)examples->pdata[i])->gain > 0 ? 1 : -1;
    }
    svm_set_print_string_function(stay_quiet);
    struct svm_model *machine = svm_train(
        &(struct svm_problem){(int)examples->len, labels, (struct svm_node **)vectors->pdata},
        &(struct svm_parameter){C_SVC, LINEAR, .cache_size = CACHE_MEGABYTES, .eps = TOLERANCE,
                                .C = PENALTY, .shrinking = true});
    g_autofree double *sums = g_new0(double, keys->len + 1);
    for (int i = 0; i < machine->l; i++)
        for (const struct svm_node *node = machine->SV[i]; node->index > 0; node++)
            sums[node->index - 1] += machine->sv_coef[0][i] * machine->label[0];
    svm_free_and_destroy_model(&machine);
    for (unsigned i = 0; i < keys->len; i++)
        if (fabs(sums[i]) >= LEAST_WEIGHT)
            weights_set(weights, cue_of_key(keys->pdata[i]), sums[i]);
}
