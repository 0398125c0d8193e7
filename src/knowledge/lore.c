/* Rules veto a candidate, and the two sets of weights rank the rest. */
#include "knowledge/lore.h"

/* Candidates are chosen in proportion to these powers of their odds. */
static const double BELIEF_POWER = 1.5;
static const double SURROGATE_POWER = 2;

bool leaf_covers(const Leaf *leaf, const Edit *edit) {
    bool covers = leaf->subject.kind == edit->kind && leaf->subject.action == edit->action;
    for (unsigned i = 0; covers && i < leaf->depth; i++) {
        Cue bound = leaf->bounds[i].cue;
        covers = (edit->values[bound.aspect] < bound.value) == leaf->bounds[i].is_below;
    }
    return covers;
}

void leaf_write_bounds(Part part, const Leaf *leaf, GString *text) {
    for (unsigned i = 0; i < leaf->depth; i++)
        cue_write_fact(part, leaf->bounds[i].cue,
                       leaf->bounds[i].is_below ? "<" : ">=", g_string_append_c(text, ' '));
}

Lore lore_new(void) {
    return (Lore){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                  g_array_new(false, false, sizeof(Leaf))};
}

void lore_clear(Lore *lore) {
    g_hash_table_unref(lore->belief);
    g_hash_table_unref(lore->surrogate);
    g_array_unref(lore->leaves);
}

const Leaf *lore_find_leaf(const Lore *lore, const Edit *edit) {
    for (unsigned i = 0; i < lore->leaves->len; i++)
        if (leaf_covers(&g_array_index(lore->leaves, Leaf, i), edit))
            return &g_array_index(lore->leaves, Leaf, i);
    return NULL;
}

typedef struct {
    Adviser adviser;
    const Lore *lore;
    Situation situation;
    bool believes, has_surrogate, prunes;
} Counsel;

static double rate(const Adviser *adviser, const Sequence *from, const Sequence *to) {
    const Counsel *counsel = (const Counsel *)adviser;
    const Lore *lore = counsel->lore;
    Edit edit = situation_describe(&counsel->situation, from, to);
    const Leaf *leaf = counsel->prunes ? lore_find_leaf(lore, &edit) : NULL;
    if (leaf && leaf->is_futile)
        return -INFINITY;
    return (counsel->believes ? BELIEF_POWER * weights_rate(lore->belief, &edit) : 0) +
           (counsel->has_surrogate ? SURROGATE_POWER * weights_rate(lore->surrogate, &edit) : 0);
}

static void note(Adviser *adviser, const Trial *leader, const Trial *trial) {
    situation_note(&((Counsel *)adviser)->situation, leader, trial);
}

Adviser *lore_advise(const Lore *lore, Part part, const Properties *properties,
                     const Method *method) {
    Counsel counsel = {{rate, note},
                       lore,
                       situation_new(part, properties),
                       method_wants(method, SETTING_WEIGHTS) && g_hash_table_size(lore->belief),
                       method_wants(method, SETTING_SURROGATE) &&
                           g_hash_table_size(lore->surrogate),
                       method_wants(method, SETTING_PRUNING) && lore->leaves->len};
    counsel.adviser.ranks = counsel.believes || counsel.has_surrogate;
    return counsel.adviser.ranks || counsel.prunes ? g_memdup2(&counsel, sizeof counsel) : NULL;
}
