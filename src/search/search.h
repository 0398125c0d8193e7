/* Searches over sequences: ask for a candidate, tell its score. They know nothing of compilers.
 * Several candidates may be asked for before any is told. A search is a function of its seed and of
 * the order of these calls alone. */
#pragma once

#include "search/space.h"
#include "support/error.h"
#include "support/score.h"

typedef struct Search Search;

typedef struct {
    Sequence sequence;
    Score score;
} Trial;

typedef struct {
    const char *name;
    double value;
    double least;
    double most;
    bool is_fraction; /* Otherwise a whole number. */
} Setting;

enum { MOST_SETTINGS = 6 };

/* The settings by which a method asks for each use of a model. */
#define SETTING_STARTS "starts"
#define SETTING_WEIGHTS "weights"
#define SETTING_PRUNING "pruning"
#define SETTING_SURROGATE "surrogate"

/* What other searches have taught about the edits of this one. It is freed with g_free. */
typedef struct Adviser {
    /* The logarithm of how much the candidate deserves a probe; -INFINITY for not at all. */
    double (*rate)(const struct Adviser *adviser, const Sequence *from, const Sequence *to);
    void (*note)(struct Adviser *adviser, const Trial *leader, const Trial *trial);
    bool ranks; /* Otherwise it only rules candidates out. */
} Adviser;

/* A method has either `propose` or `plan`. */
typedef struct {
    const char *name;
    const char *summary;
    size_t state_size; /* Bytes of Search.state, which start as zeros. */
    /* False when the method has nothing more to propose. Repeats are filtered out for it. */
    bool (*propose)(Search *search, Sequence *candidate);
    /* Called before Search.best is updated. `trail` is as in search_tell. May be NULL. */
    void (*learn)(Search *search, const Trial *trial, const Hash *trail);
    /* For a method that works in rounds. Given the last round with its scores, it queues the next;
     * none ends the search. Repeats get their old score, and breaches of a rule SCORE_FAILED. */
    void (*plan)(Search *search, const Trial *last, unsigned count);
    void (*clear)(void *state); /* May be NULL. */
    Setting settings[MOST_SETTINGS];
} Method;

struct Search {
    const Method *method;
    const Space *space;
    GRand *random;
    Trial start;
    Sequence best; /* The lowest score so far; between equals, the simplest. */
    Score best_score;
    unsigned stalled; /* Candidates told since the score last fell. */
    GArray *hints;    /* Sequences to propose before the method's own. */
    GHashTable *seen; /* A sequence's hash to its Score; NULL until it is told. */
    GArray *round;    /* Trial. */
    unsigned next;    /* In `round`. */
    unsigned untold;
    bool has_planned;
    Adviser *adviser; /* NULL unless the caller hands one over. */
    void *state;
};

/* Ends with NULL. The first is the default. */
extern const Method *const METHODS[];

/* Not for users to choose: one only simplifies its start, and the other only sets one gene. */
extern const Method method_minimise, method_sweep;

/* `NAME` or `NAME:SETTING=VALUE,...`, which the method borrows as its name. Fails with ERROR_USAGE.
 */
bool method_read(const char *text, Method *method, GError **error);

/* Whether it has the setting, and not at 0. */
bool method_wants(const Method *method, const char *setting);

/* `method` and `space` must outlive the search. */
Search *search_new(const Method *method, const Space *space, const Sequence *start, Score score,
                   Hash seed);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

void search_hint(Search *search, const Sequence *hint);

/* False if there is nothing to propose until more is told; with nothing untold, the search is over.
 * It never proposes a sequence twice, nor one that breaks the space's rules. */
bool search_ask(Search *search, Sequence *candidate);

/* `trail` may be NULL. Otherwise it names the state before each gene and after the last: equal
 * genes do the same to equal states, and the last state decides the score. */
void search_tell(Search *search, const Sequence *candidate, Score score, const Hash *trail);

/* The rest is for methods. */
void search_queue(Search *search, const Sequence *candidate);

/* Neither proposed nor queued before, and within the space and its rules. */
bool search_is_fresh(const Search *search, const Sequence *sequence);

static inline double search_setting(const Search *search, unsigned index) {
    return search->method->settings[index].value;
}

/* Of the strings of the papers' methods: the start's, or for an empty one the space's. */
static inline unsigned search_length(const Search *search) {
    return search->start.sequence.length ? search->start.sequence.length : search->space->length;
}
