/* What has been learnt about the edits of one part of a recipe. */
#pragma once

#include "knowledge/cue.h"

enum { MOST_BOUNDS = 2 };

/* A rule that people can read: a leaf of the decision tree. */
typedef struct {
    Cue subject;
    unsigned depth;
    struct {
        Cue cue;
        bool is_below; /* The aspect's value is below the cue's; otherwise it is not. */
    } bounds[MOST_BOUNDS];
    unsigned gains, tries;
    bool is_futile;
} Leaf;

bool leaf_covers(const Leaf *leaf, const Edit *edit);

/* As `loops<1 place>=after`, with a space before each. */
void leaf_write_bounds(Part part, const Leaf *leaf, GString *text);

typedef struct {
    CueWeights *belief;    /* They sum to the logarithm of an edit's gain per second. */
    CueWeights *surrogate; /* They sum to the margin of the support-vector machine. */
    GArray *leaves;
} Lore;

Lore lore_new(void);
void lore_clear(Lore *lore);

/* NULL if no rule covers the edit. */
const Leaf *lore_find_leaf(const Lore *lore, const Edit *edit);

/* For a search among sequences of `part`, in code with these properties. It borrows the lore.
 * NULL if the method's settings want nothing that the lore has. */
Adviser *lore_advise(const Lore *lore, Part part, const Properties *properties,
                     const Method *method);
