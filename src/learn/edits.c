/* Few trials gain, so a model that always said no would nearly always be right. Its accuracy is
 * therefore the chance that it rates a trial which gained above one which did not. */
#include "learn/edits.h"

#include "learn/learners.h"
#include "passes/step.h"

/* With fewer trials that gained, a part keeps its built-in order of edits. */
enum { LEAST_GAINS = 20 };

typedef struct {
    const Corpus *corpus;
    Part part;
    Expert *const *experts;
} Fitting;

static void fit(unsigned index, void *data) {
    const Fitting *fitting = data;
    const GArray *rows = fitting->corpus->rows[fitting->part];
    const Lore *lore = &fitting->experts[index]->lores[fitting->part];
    if (index < FOLDS && index >= corpus_folds(fitting->corpus))
        return;
    belief_fit(rows, (Fold){index}, lore->belief);
    surrogate_fit(rows, (Fold){index}, lore->surrogate);
    tree_fit(rows, (Fold){index}, lore->leaves);
}

static double rate_by_belief(const Lore *lore, const Edit *edit) {
    return weights_rate(lore->belief, edit);
}

static double rate_by_surrogate(const Lore *lore, const Edit *edit) {
    return weights_rate(lore->surrogate, edit);
}

static double rate_by_rules(const Lore *lore, const Edit *edit) {
    const Leaf *leaf = lore_find_leaf(lore, edit);
    return leaf ? (double)leaf->gains / leaf->tries : 0;
}

typedef struct {
    double rating;
    bool gained;
} Verdict;

static int compare_verdicts(const void *a, const void *b) {
    double first = ((const Verdict *)a)->rating, second = ((const Verdict *)b)->rating;
    return (first > second) - (first < second);
}

/* Adds the pairs of a gain and a loss, and those in the right order. A tie counts half. */
static void count_pairs(GArray *verdicts, double *pairs, double *right) {
    g_array_sort(verdicts, compare_verdicts);
    const Verdict *all = (const Verdict *)verdicts->data;
    double gains = 0, losses = 0;
    for (unsigned first = 0, next = 0; first < verdicts->len; first = next) {
        double tied[2] = {};
        for (; next < verdicts->len && all[next].rating == all[first].rating; next++)
            tied[all[next].gained]++;
        *right += tied[true] * (losses + tied[false] / 2);
        gains += tied[true];
        losses += tied[false];
    }
    *pairs += gains * losses;
}

static json_t *ratio(double part, double whole) {
    return whole > 0 ? json_real(part / whole) : json_null();
}

static json_t *accuracy(const Fitting *fitting, double (*rate)(const Lore *, const Edit *)) {
    double pairs = 0, right = 0;
    for (Fold fold = {}; fold.held < corpus_folds(fitting->corpus); fold.held++) {
        const Lore *lore = &fitting->experts[fold.held]->lores[fitting->part];
        g_autoptr(GArray) verdicts = g_array_new(false, false, sizeof(Verdict));
        FOR_EACH_ROW (row, fitting->corpus->rows[fitting->part]) {
            if (!fold_trains(fold, row->project))
                g_array_append_vals(verdicts, &(Verdict){rate(lore, &row->edit), row->gain > 0}, 1);
        }
        count_pairs(verdicts, &pairs, &right);
    }
    return ratio(right, pairs);
}

static json_t *describe_pruning(const Fitting *fitting) {
    double tries[2] = {}, gains[2] = {};
    FOR_EACH_ROW (row, fitting->corpus->rows[fitting->part]) {
        const Lore *lore = &fitting->experts[row->project % FOLDS]->lores[fitting->part];
        const Leaf *leaf = lore_find_leaf(lore, &row->edit);
        tries[leaf && leaf->is_futile]++;
        gains[leaf && leaf->is_futile] += row->gain > 0;
    }
    return corpus_folds(fitting->corpus)
               ? json_pack("{so so}", "trials", ratio(tries[true], tries[false] + tries[true]),
                           "gains", ratio(gains[true], gains[false] + gains[true]))
               : json_null();
}

static json_t *describe_rules(Part part, const GArray *leaves) {
    json_t *rules = json_array();
    for (unsigned i = 0; i < leaves->len; i++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, i);
        g_autoptr(GString) text = g_string_new(NULL);
        cue_write_subject(part, leaf->subject, text);
        leaf_write_bounds(part, leaf, g_string_append(text, leaf->depth ? " where" : ""));
        json_array_append_new(rules,
                              json_pack("{ss si si sb}", "rule", text->str, "gains", leaf->gains,
                                        "trials", leaf->tries, "avoid", leaf->is_futile));
    }
    return rules;
}

static json_t *describe_relations(const GArray *rows) {
    g_autoptr(GArray) relations = relations_find(rows, (Fold){FOLDS});
    json_t *list = json_array();
    for (unsigned i = 0; i < relations->len; i++) {
        const Relation *relation = &g_array_index(relations, Relation, i);
        json_array_append_new(list,
                              json_pack("{ss ss ss sf sf}", "step", step_at(relation->step)->name,
                                        "relation", relation->undoes ? "undoes" : "enables",
                                        "other", step_at(relation->other)->name, "observed",
                                        relation->observed, "expected", relation->expected));
    }
    return list;
}

static json_t *test_relations(const Fitting *fitting) {
    const GArray *rows = fitting->corpus->rows[fitting->part];
    unsigned tested = 0, held = 0;
    for (Fold fold = {}; fold.held < corpus_folds(fitting->corpus); fold.held++) {
        g_autoptr(GArray) relations = relations_find(rows, fold);
        relations_test(relations, rows, fold, &tested, &held);
    }
    return ratio(held, tested);
}

json_t *edits_learn(Crew *crew, const Corpus *corpus, Expert *const *experts) {
    json_t *parts = json_array();
    for (Part part = 0; part < PART_COUNT; part++) {
        const GArray *rows = corpus->rows[part];
        unsigned gains = 0;
        FOR_EACH_ROW (row, rows) {
            gains += row->gain > 0;
        }
        if (gains < LEAST_GAINS)
            continue;
        Fitting fitting = {corpus, part, experts};
        crew_run(crew, FOLDS + 1, fit, &fitting);
        json_array_append_new(
            parts, json_pack("{ss si si s{so so so so} so so so}", "part", PART_NAMES[part],
                             "trials", rows->len, "gains", gains, "accuracy", "belief",
                             accuracy(&fitting, rate_by_belief), "surrogate",
                             accuracy(&fitting, rate_by_surrogate), "rules",
                             accuracy(&fitting, rate_by_rules), "relations",
                             test_relations(&fitting), "pruned", describe_pruning(&fitting),
                             "rules", describe_rules(part, experts[FOLDS]->lores[part].leaves),
                             "relations", describe_relations(rows)));
    }
    return parts;
}
