/* An edit is read off the splice between two sequences, so it does not matter who proposed it. */
#include "knowledge/edit.h"

#include "passes/step.h"
#include "recipe/starts.h"

enum { LEVEL_RATIO = 3 };

/* Genes before the pivot that count as near it. */
enum { NEAR = 8 };

double level_least(unsigned level) {
    return level ? pow(LEVEL_RATIO, level - 1) : 0;
}

static uint8_t level_of(double count) {
    uint8_t level = 0;
    for (uint64_t least = 1; level + 1 < LEVEL_COUNT && count >= (double)least;
         least *= LEVEL_RATIO)
        level++;
    return level;
}

Situation situation_new(Part part, const Properties *properties) {
    Situation situation = {part, {ACTION_REWRITE, BLANK}};
    memset(situation.blank.values, BLANK, ASPECT_COUNT);
    situation.blank.values[ASPECT_ALWAYS] = 0;
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        situation.blank.values[ASPECT_PROPERTY + (unsigned)property] =
            level_of(properties->of[property]);
    for (unsigned kind = 0; part != PART_KNOBS && kind < step_count(); kind++)
        situation.pivots[kind] = starts_is_pivot(kind);
    return situation;
}

static Place place_of(const Situation *situation, const Sequence *sequence, unsigned at) {
    unsigned pivot = sequence->length;
    for (unsigned i = 0; i < sequence->length; i++)
        pivot = situation->pivots[sequence->genes[i].kind] ? i : pivot;
    if (at > pivot)
        return at + 1 == sequence->length ? PLACE_END : PLACE_AFTER;
    return at + 1 >= pivot ? PLACE_BEFORE : at + NEAR >= pivot ? PLACE_NEAR : PLACE_EARLY;
}

/* Sets *at to the position of the edit's gene: in `from` if it is dropped, and otherwise in `to`.
 */
static Action classify(const Sequence *from, const Sequence *to, Splice splice, unsigned *at) {
    const Gene *old = from->genes + splice.at, *new = to->genes + splice.at;
    *at = splice.at;
    if (splice.added + splice.removed == 1)
        return splice.added ? ACTION_ADD : ACTION_DROP;
    if (splice.added != splice.removed || splice.added == 0)
        return ACTION_REWRITE;
    if (splice.added == 1)
        return old->kind == new->kind ? ACTION_VARY : ACTION_REPLACE;
    unsigned last = splice.added - 1;
    if (gene_equal(new, old + last) && memcmp(new + 1, old, last * sizeof *old) == 0)
        return ACTION_SHIFT;
    *at += last;
    return gene_equal(old, new + last) && memcmp(old + 1, new, last * sizeof *old) == 0
               ? ACTION_SHIFT
               : ACTION_REWRITE;
}

static void gather_kinds(uint8_t *set, const Gene *genes, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        set[genes[i].kind / CHAR_BIT] |= (uint8_t)(1U << genes[i].kind % CHAR_BIT);
}

Edit situation_describe(const Situation *situation, const Sequence *from, const Sequence *to) {
    Splice splice = sequence_compare(from, to);
    Edit edit = situation->blank;
    unsigned at;
    edit.action = (uint8_t)classify(from, to, splice, &at);
    if (edit.action == ACTION_REWRITE) {
        gather_kinds(edit.among[ACTION_ADD], to->genes + splice.at, splice.added);
        gather_kinds(edit.among[ACTION_DROP], from->genes + splice.at, splice.removed);
        return edit;
    }
    const Sequence *holder = edit.action == ACTION_DROP ? from : to;
    const Gene *gene = &holder->genes[at];
    edit.kind = (uint8_t)gene->kind;
    edit.values[ASPECT_TRIED] = level_of(situation->tried[edit.action][edit.kind]);
    for (unsigned i = 0; i < GENE_PARAMETERS; i++)
        if (gene->values[i] != (edit.action == ACTION_VARY ? from->genes[at].values[i] : 0))
            edit.values[ASPECT_PARAMETER + i] = gene->values[i];
    if (situation->part == PART_KNOBS)
        return edit;
    unsigned present = 0;
    for (unsigned i = 0; i < from->length; i++)
        present += from->genes[i].kind == gene->kind;
    edit.values[ASPECT_PRESENT] = level_of(present);
    edit.values[ASPECT_AFTER] = at > 0 ? (uint8_t)gene[-1].kind : BLANK;
    edit.values[ASPECT_BEFORE] = at + 1 < holder->length ? (uint8_t)gene[1].kind : BLANK;
    edit.values[ASPECT_PLACE] = (uint8_t)place_of(situation, holder, at);
    return edit;
}

Edit situation_note(Situation *situation, const Trial *leader, const Trial *trial) {
    Edit edit = situation_describe(situation, &leader->sequence, &trial->sequence);
    uint16_t *tried = &situation->tried[edit.action][edit.kind];
    *tried = trial->score < leader->score ? 0 : (uint16_t)MIN(*tried + 1, UINT16_MAX);
    return edit;
}
