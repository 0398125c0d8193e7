/* A belief network in which a trial's gain has the step and each of its circumstances as parents.
 * No table could hold that many, so each cue multiplies the expected gain per second by a factor,
 * and the factors are fitted by iterative scaling (Darroch and Ratcliff). A cue keeps its factor
 * only if the rows bear it out. Each search has a factor too, for code that gains easily. */
#include "learn/learners.h"

enum { PASSES = 4 };

/* Each factor starts as if so many typical gains had been expected and seen. */
static const double PRIOR_GAINS = 3;

/* Squared standard deviations from no effect. There are many properties, and the rows of one
 * function share them, so chance favours some. */
static const double EVIDENCE = 2;
static const double PROPERTY_EVIDENCE = 12;

typedef struct {
    GArray *rows; /* Positions. */
    double factor;
    double evidence;
    Cue cue;
} Factor;

static void factor_free(void *factor) {
    g_array_unref(((Factor *)factor)->rows);
    g_free(factor);
}

static void enrol(GHashTable *factors, void *key, unsigned row, Factor fresh) {
    Factor *factor = g_hash_table_lookup(factors, key);
    if (!factor) {
        fresh.rows = g_array_new(false, false, sizeof row);
        g_hash_table_insert(factors, key, factor = g_memdup2(&fresh, sizeof fresh));
    }
    g_array_append_val(factor->rows, row);
}

/* General cues come first, and properties last: each explains what those before it leave. */
static int compare_factors(const void *a, const void *b) {
    const Cue *first = &((const Factor *)a)->cue, *second = &((const Factor *)b)->cue;
    int order = (first->kind != BLANK) - (second->kind != BLANK);
    order = order ? order : first->aspect - second->aspect;
    return order ? order : memcmp(first, second, sizeof *first);
}

typedef struct {
    const Row *rows;
    double *expected;
    double typical; /* Of a gain, weighted by size: the variance of a sum over its mean. */
} Fit;

static void scale(void *data, void *context) {
    Factor *factor = data;
    const Fit *fit = context;
    const unsigned *rows = (const unsigned *)factor->rows->data;
    double seen = 0, expected = 0;
    for (unsigned i = 0; i < factor->rows->len; i++) {
        seen += fit->rows[rows[i]].gain / fit->typical;
        expected += fit->expected[rows[i]] / factor->factor / fit->typical;
    }
    double deviance = 2 * ((seen > 0 ? seen * log(seen / expected) : 0) - seen + expected);
    double scaled =
        deviance >= factor->evidence ? (seen + PRIOR_GAINS) / (expected + PRIOR_GAINS) : 1;
    for (unsigned i = 0; i < factor->rows->len; i++)
        fit->expected[rows[i]] *= scaled / factor->factor;
    factor->factor = scaled;
}

void belief_fit(const GArray *rows, Fold fold, CueWeights *weights) {
    g_autoptr(GHashTable) by_cue = g_hash_table_new_full(NULL, NULL, NULL, factor_free);
    g_autoptr(GHashTable) by_climb = g_hash_table_new_full(NULL, NULL, NULL, factor_free);
    g_autofree double *expected = g_new(double, rows->len);
    Fit fit = {(const Row *)rows->data, expected};
    double gain = 0, cost = 0;
    FOR_EACH_ROW (row, rows) {
        if (!fold_trains(fold, row->project))
            continue;
        unsigned at = (unsigned)(row - fit.rows);
        Cue cues[MOST_CUES];
        for (unsigned i = 0, count = cues_of(&row->edit, cues); i < count; i++)
            enrol(by_cue, cue_key(cues[i]), at,
                  (Factor){NULL, 1,
                           cues[i].aspect >= ASPECT_PROPERTY ? PROPERTY_EVIDENCE
                           : cues[i].aspect == ASPECT_ALWAYS ? 0
                                                             : EVIDENCE,
                           cues[i]});
        enrol(by_climb, GUINT_TO_POINTER(row->climb), at, (Factor){NULL, 1});
        gain += row->gain;
        cost += row->cost;
        fit.typical += row->gain * row->gain;
    }
    if (gain == 0)
        return;
    fit.typical /= gain;
    for (unsigned i = 0; i < rows->len; i++)
        expected[i] = fit.rows[i].cost * gain / cost;
    g_autoptr(GList) factors = g_list_sort(g_hash_table_get_values(by_cue), compare_factors);
    g_autoptr(GList) climbs = g_hash_table_get_values(by_climb);
    for (unsigned pass = 0; pass < PASSES; pass++) {
        g_list_foreach(climbs, scale, &fit);
        g_list_foreach(factors, scale, &fit);
    }
    for (const GList *each = factors; each; each = each->next)
        weights_set(weights, ((Factor *)each->data)->cue, log(((Factor *)each->data)->factor));
}
