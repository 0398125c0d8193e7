/* A decision tree for whether an edit gains. Its root parts the edits by action and step. Below
 * that it splits on a place or a property, as long as the likelihood ratio says that it should. */
#include "learn/learners.h"

static const double LEAST_TRIES = 30;
static const double EVIDENCE = 16;

/* A leaf is futile if its edits gain less than this part as often as edits do. */
static const double FUTILITY = 0.25;

typedef struct {
    double gains, tries;
} Tally;

static Tally tally_add(Tally a, Tally b, double times) {
    return (Tally){a.gains + times * b.gains, a.tries + times * b.tries};
}

static Tally tally_of(const Row *row) {
    return (Tally){row->gain > 0, 1};
}

static double likelihood(Tally tally) {
    double losses = tally.tries - tally.gains;
    return (tally.gains > 0 ? tally.gains * log(tally.gains / tally.tries) : 0) +
           (losses > 0 ? losses * log(losses / tally.tries) : 0);
}

static bool find_split(const GPtrArray *rows, Tally all, Cue *split) {
    double best = EVIDENCE;
    for (unsigned aspect = ASPECT_PLACE; aspect < ASPECT_COUNT; aspect++) {
        Tally at[BLANK + 1] = {}, below = {};
        for (unsigned i = 0; i < rows->len; i++) {
            const Row *row = rows->pdata[i];
            at[row->edit.values[aspect]] =
                tally_add(at[row->edit.values[aspect]], tally_of(row), 1);
        }
        for (unsigned value = 1; value < LEVEL_COUNT; value++) {
            below = tally_add(below, at[value - 1], 1);
            Tally above = tally_add(all, below, -1);
            double evidence = 2 * (likelihood(below) + likelihood(above) - likelihood(all));
            if (MIN(below.tries, above.tries) >= LEAST_TRIES && evidence > best) {
                best = evidence;
                split->aspect = (uint8_t)aspect;
                split->value = (uint8_t)value;
            }
        }
    }
    return best > EVIDENCE;
}

/* `chance` is that of any edit. */
static void grow(Leaf leaf, const GPtrArray *candidates, double chance, GArray *leaves) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    Tally all = {};
    for (unsigned i = 0; i < candidates->len; i++) {
        if (leaf_covers(&leaf, &((const Row *)candidates->pdata[i])->edit)) {
            g_ptr_array_add(rows, candidates->pdata[i]);
            all = tally_add(all, tally_of(candidates->pdata[i]), 1);
        }
    }
    Cue split = leaf.subject;
    if (leaf.depth < MOST_BOUNDS && find_split(rows, all, &split)) {
        leaf.bounds[leaf.depth++].cue = split;
        grow(leaf, rows, chance, leaves);
        leaf.bounds[leaf.depth - 1].is_below = true;
        grow(leaf, rows, chance, leaves);
    } else if (all.tries >= LEAST_TRIES) {
        leaf.gains = (unsigned)all.gains;
        leaf.tries = (unsigned)all.tries;
        leaf.is_futile = all.gains + 1 < FUTILITY * (chance * all.tries + 1);
        g_array_append_val(leaves, leaf);
    }
}

void tree_fit(const GArray *rows, Fold fold, GArray *leaves) {
    GPtrArray *branches[BLANK][ACTION_REWRITE] = {};
    Tally all = {};
    FOR_EACH_ROW (row, rows) {
        if (!fold_trains(fold, row->project) || row->edit.action == ACTION_REWRITE)
            continue;
        GPtrArray **branch = &branches[row->edit.kind][row->edit.action];
        *branch = *branch ? *branch : g_ptr_array_new();
        g_ptr_array_add(*branch, (Row *)row);
        all = tally_add(all, tally_of(row), 1);
    }
    for (unsigned kind = 0; kind < BLANK; kind++) {
        for (unsigned action = 0; action < ACTION_REWRITE; action++) {
            g_autoptr(GPtrArray) branch = branches[kind][action];
            if (branch)
                grow((Leaf){{(uint8_t)action, (uint8_t)kind}}, branch, all.gains / all.tries,
                     leaves);
        }
    }
}
