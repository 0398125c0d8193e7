/* A step enables another if adding that one just after it gains more often than elsewhere in the
 * same place. It undoes another if adding that one just before it more often changes nothing. */
#include "learn/learners.h"

static const double LEAST_STRENGTH = 3;
static const double LEAST_OBSERVED = 5;

/* A test needs so many trials to be expected. */
static const double LEAST_EXPECTED = 0.5;

typedef struct {
    double observed, expected, variance;
} Cell;

/* By whether it undoes, its step, and the other. */
typedef Cell Table[2][BLANK + 1][BLANK];

static bool counts(const Row *row, Fold fold, bool is_training) {
    return row->edit.action == ACTION_ADD && row->edit.values[ASPECT_PLACE] != BLANK &&
           fold_trains(fold, row->project) == is_training;
}

static bool shows(const Row *row, bool undoes) {
    return undoes ? row->is_idle : row->gain > 0;
}

static Table *tabulate(const GArray *rows, Fold fold, bool is_training) {
    double tries[BLANK][PLACE_COUNT] = {}, shown[2][BLANK][PLACE_COUNT] = {};
    FOR_EACH_ROW (row, rows) {
        for (unsigned undoes = 0; counts(row, fold, is_training) && undoes < 2; undoes++) {
            tries[row->edit.kind][row->edit.values[ASPECT_PLACE]] += undoes;
            shown[undoes][row->edit.kind][row->edit.values[ASPECT_PLACE]] += shows(row, undoes);
        }
    }
    Table *table = g_new0(Table, 1);
    FOR_EACH_ROW (row, rows) {
        const Edit *edit = &row->edit;
        for (unsigned undoes = 0; counts(row, fold, is_training) && undoes < 2; undoes++) {
            unsigned place = edit->values[ASPECT_PLACE];
            double chance = shown[undoes][edit->kind][place] / tries[edit->kind][place];
            Cell *cell =
                &(*table)[undoes][edit->values[undoes ? ASPECT_BEFORE : ASPECT_AFTER]][edit->kind];
            *cell = (Cell){cell->observed + shows(row, undoes), cell->expected + chance,
                           cell->variance + chance * (1 - chance)};
        }
    }
    return table;
}

static int compare_strengths(const void *a, const void *b) {
    double first = ((const Relation *)a)->strength, second = ((const Relation *)b)->strength;
    return (first < second) - (first > second);
}

GArray *relations_find(const GArray *rows, Fold fold) {
    g_autofree Table *table = tabulate(rows, fold, true);
    GArray *relations = g_array_new(false, false, sizeof(Relation));
    for (unsigned i = 0; i < 2 * BLANK * BLANK; i++) {
        Relation relation = {i >= BLANK * BLANK, (uint8_t)(i / BLANK % BLANK),
                             (uint8_t)(i % BLANK)};
        const Cell *cell = &(*table)[relation.undoes][relation.step][relation.other];
        relation.observed = cell->observed;
        relation.expected = cell->expected;
        relation.strength = (cell->observed - cell->expected) / sqrt(cell->variance + 1);
        if (relation.strength >= LEAST_STRENGTH && relation.observed >= LEAST_OBSERVED &&
            relation.step != relation.other)
            g_array_append_val(relations, relation);
    }
    g_array_sort(relations, compare_strengths);
    return relations;
}

void relations_test(const GArray *relations, const GArray *rows, Fold fold, unsigned *tested,
                    unsigned *held) {
    g_autofree Table *table = tabulate(rows, fold, false);
    for (unsigned i = 0; i < relations->len; i++) {
        const Relation *relation = &g_array_index(relations, Relation, i);
        const Cell *cell = &(*table)[relation->undoes][relation->step][relation->other];
        *tested += cell->expected >= LEAST_EXPECTED;
        *held += cell->expected >= LEAST_EXPECTED && cell->observed > cell->expected;
    }
}
