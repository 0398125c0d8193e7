/* Each subsequence that many winners have is tried where they have it, and each gene of the start
 * is knocked out. The changes that help by themselves are then taken together, the best first. */
#include "learn/fixed.h"

#include "passes/knob.h"
#include "recipe/starts.h"

enum { LONGEST_RUN = 3, LEAST_SHARERS = 2 };
enum { ROUNDS = 3, SURVIVORS = 16 };
static const unsigned COMBINATIONS[] = {2, 3, 4, 6, 8, 12};

/* A change that any recipe can take. */
typedef struct {
    Part part;
    bool drops;
    bool is_late; /* After the pivot. */
    unsigned length;
    Gene genes[LONGEST_RUN];
    int anchor;       /* The kind that it follows, or -1. */
    unsigned sharers; /* Winners that have it. */
    double harm;
} Change;

/* What a change adds to the losses, made worse by so many of its standard errors. */
static const double CAUTION = 1;

static double harm(const Panel *panel, Fold fold, const double *with, const double *without) {
    double sum = 0, squares = 0;
    for (unsigned i = 0; i < panel->jurors->len; i++) {
        double more = fold_trains(fold, juror_at(panel, i)->project) ? with[i] - without[i] : 0;
        sum += more;
        squares += more * more;
    }
    return sum + CAUTION * sqrt(squares);
}

static unsigned find_pivot(const Sequence *sequence) {
    unsigned pivot = sequence->length;
    for (unsigned at = 0; at < sequence->length; at++)
        pivot = starts_is_pivot(sequence->genes[at].kind) ? at : pivot;
    return pivot;
}

static int kind_before(const Sequence *sequence, unsigned at) {
    return at ? sequence->genes[at - 1].kind : -1;
}

/* The position of the change's genes, or the sequence's length. */
static unsigned find_run(const Sequence *sequence, const Change *change) {
    for (unsigned at = 0; at + change->length <= sequence->length; at++)
        if (memcmp(sequence->genes + at, change->genes, change->length * sizeof(Gene)) == 0 &&
            (!change->drops || kind_before(sequence, at) == change->anchor))
            return at;
    return sequence->length;
}

static void apply(const Change *change, Recipe *recipe) {
    Sequence *sequence = &recipe->parts[change->part];
    if (change->part == PART_KNOBS) {
        knobs_set(sequence, change->genes->kind, change->drops ? 0 : change->genes->values[0]);
        return;
    }
    unsigned pivot = find_pivot(sequence), found = find_run(sequence, change);
    unsigned place = change->is_late ? sequence->length : pivot;
    for (unsigned at = 0; at <= sequence->length; at++)
        if (kind_before(sequence, at) == change->anchor && (at > pivot) == change->is_late)
            place = at;
    if (change->drops && found < sequence->length)
        sequence_remove(sequence, found, 1);
    for (unsigned i = 0; !change->drops && i < change->length; i++)
        sequence_insert(sequence, MIN(place + i, sequence->length), change->genes[i]);
}

static void count_runs(Part part, const Sequence *winner, GArray *changes, GHashTable *positions) {
    unsigned pivot = part == PART_KNOBS ? winner->length : find_pivot(winner);
    for (unsigned length = 1; length <= (part == PART_KNOBS ? 1 : LONGEST_RUN); length++) {
        for (unsigned at = 0; at + length <= winner->length; at++) {
            Change change = {part, false, at > pivot, length, .anchor = kind_before(winner, at)};
            memcpy(change.genes, winner->genes + at, length * sizeof(Gene));
            void *key = GSIZE_TO_POINTER(
                hash_bytes(2 * part + change.is_late, change.genes, length * sizeof(Gene)));
            if (!g_hash_table_contains(positions, key)) {
                g_hash_table_insert(positions, key, GUINT_TO_POINTER(changes->len));
                g_array_append_val(changes, change);
            }
            g_array_index(changes, Change, GPOINTER_TO_UINT(g_hash_table_lookup(positions, key)))
                .sharers += find_run(winner, &change) == at;
        }
    }
}

/* A long run counts for less, since its parts are tried too. */
static int compare_sharing(const void *a, const void *b) {
    const Change *first = a, *second = b;
    return (int)(second->sharers * first->length) - (int)(first->sharers * second->length);
}

static bool is_bred(const Panel *panel, Part part) {
    return (part == PART_FUNCTIONS) == (panel->grain == GRAIN_FUNCTION);
}

static GArray *list_changes(const Panel *panel, Fold fold, const Recipe *start, unsigned most) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Change));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (const Juror *juror = juror_at(panel, 0); juror < juror_at(panel, panel->jurors->len);
         juror++)
        for (Part part = 0; fold_trains(fold, juror->project) && part < PART_COUNT; part++)
            if (is_bred(panel, part))
                count_runs(part, &juror->winner->parts[part], runs, positions);
    g_array_sort(runs, compare_sharing);
    GArray *changes = g_array_new(false, false, sizeof(Change));
    for (unsigned i = 0; i < runs->len && changes->len < most; i++) {
        const Change *run = &g_array_index(runs, Change, i);
        const Sequence *sequence = &start->parts[run->part];
        g_array_append_vals(changes, run,
                            run->sharers >= LEAST_SHARERS &&
                                find_run(sequence, run) == sequence->length);
    }
    for (Part part = 0; part < PART_COUNT; part++) {
        const Sequence *sequence = &start->parts[part];
        for (unsigned at = 0; is_bred(panel, part) && at < MIN(sequence->length, most); at++)
            g_array_append_vals(
                changes,
                &(Change){part, true, false, 1, {sequence->genes[at]}, kind_before(sequence, at)},
                part != PART_KNOBS || !knob_at(sequence->genes[at].kind)->is_fixed);
    }
    return changes;
}

static Recipe *changed(const Recipe *recipe, const Change *changes, unsigned count) {
    Recipe *copy = recipe_copy(recipe);
    for (unsigned i = 0; i < count; i++)
        apply(&changes[i], copy);
    return copy;
}

static int compare_harms(const void *a, const void *b) {
    double first = ((const Change *)a)->harm, second = ((const Change *)b)->harm;
    return (first > second) - (first < second);
}

/* Leaves in `changes` the best of those that it did not take. */
static Recipe *run_round(Panel *panel, Fold fold, const Recipe *recipe, GArray *changes) {
    Change *all = (Change *)changes->data;
    g_autoptr(GPtrArray) singles = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (unsigned i = 0; i < changes->len; i++)
        g_ptr_array_add(singles, changed(recipe, all + i, 1));
    g_ptr_array_add(singles, recipe_copy(recipe));
    g_autoptr(GPtrArray) columns = panel_score(panel, singles);
    const double *without = columns->pdata[changes->len];
    double least = 0;
    unsigned helpful = 0, taken = 0;
    for (unsigned i = 0; i < changes->len; i++) {
        all[i].harm = harm(panel, fold, columns->pdata[i], without);
        helpful += all[i].harm < least;
    }
    g_array_sort(changes, compare_harms);
    if (helpful) {
        least = all->harm;
        taken = 1;
    }
    g_autoptr(GPtrArray) mixes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (size_t i = 0; i < G_N_ELEMENTS(COMBINATIONS) && COMBINATIONS[i] <= helpful; i++)
        g_ptr_array_add(mixes, changed(recipe, all, COMBINATIONS[i]));
    g_autoptr(GPtrArray) mixed = panel_score(panel, mixes);
    for (unsigned i = 0; i < mixed->len; i++) {
        double total = harm(panel, fold, mixed->pdata[i], without);
        taken = total < least ? COMBINATIONS[i] : taken;
        least = MIN(least, total);
    }
    Recipe *best = changed(recipe, all, taken);
    g_array_set_size(changes, MIN(helpful, taken + SURVIVORS));
    g_array_remove_range(changes, 0, taken);
    return best;
}

Recipe *fixed_breed(Panel *panel, Fold fold, const Recipe *start, unsigned candidates) {
    g_autoptr(GArray) changes = list_changes(panel, fold, start, candidates);
    Recipe *best = recipe_copy(start);
    for (unsigned round = 0; round < ROUNDS && changes->len; round++)
        recipe_replace(&best, run_round(panel, fold, best, changes));
    return best;
}
