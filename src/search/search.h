/* Searches over sequences: ask for a candidate, tell its score. They know nothing of compilers.
 * Several candidates may be asked for before any is told. A search is a function of its seed and of
 * the order of these calls alone. */
#pragma once

#include "search/space.h"
#include "support/score.h"

typedef struct Search Search;

typedef struct {
    const char *name;
    const char *summary;
    size_t state_size; /* Bytes of Search.state, which start as zeros. */
    /* False when the method has nothing more to propose. Repeats are filtered out for it. */
    bool (*propose)(Search *search, Sequence *candidate);
    /* Called before Search.best is updated. May be NULL. */
    void (*learn)(Search *search, const Sequence *candidate, Score score);
} Method;

struct Search {
    const Method *method;
    const Space *space;
    GRand *random;
    Sequence best; /* The lowest score so far; between equals, the simplest. */
    Score best_score;
    unsigned stalled; /* Candidates told since the score last fell. */
    GArray *hints;    /* Sequences to propose before the method's own. */
    GHashTable *seen;
    void *state;
};

/* Ends with NULL. The first is the default. */
extern const Method *const METHODS[];

/* Not for users to choose: one only simplifies its start, and the other only sets one gene. */
extern const Method method_minimise, method_sweep;

/* `space` must outlive the search. */
Search *search_new(const Method *method, const Space *space, const Sequence *start, Score score,
                   Hash seed);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

void search_hint(Search *search, const Sequence *hint);

/* False when the search is over. It never proposes a sequence twice. */
bool search_ask(Search *search, Sequence *candidate);
void search_tell(Search *search, const Sequence *candidate, Score score);
