/* What all methods share: the best so far, hints, and the memory of what was proposed. */
#include "search/search.h"

extern const Method method_auto, method_random;

const Method *const METHODS[] = {&method_auto, &method_random, NULL};

/* A method that repeats itself this many times in a row has run out of candidates. */
enum { MOST_REPEATS = 1000 };

static bool is_new(Search *search, const Sequence *sequence) {
    return g_hash_table_add(search->seen, GSIZE_TO_POINTER(sequence_hash(sequence)));
}

Search *search_new(const Method *method, const Space *space, const Sequence *start, Score score,
                   Hash seed) {
    Search *search = g_new(Search, 1);
    *search = (Search){.method = method,
                       .space = space,
                       .random = random_new(seed),
                       .best = *start,
                       .best_score = SCORE_FAILED,
                       .hints = g_array_new(false, false, sizeof(Sequence)),
                       .seen = g_hash_table_new(NULL, NULL),
                       .state = g_malloc0(method->state_size)};
    is_new(search, start);
    search_tell(search, start, score);
    return search;
}

void search_free(Search *search) {
    g_rand_free(search->random);
    g_array_unref(search->hints);
    g_hash_table_unref(search->seen);
    g_free(search->state);
    g_free(search);
}

void search_hint(Search *search, const Sequence *hint) {
    if (is_new(search, hint))
        g_array_append_vals(search->hints, hint, 1);
}

bool search_ask(Search *search, Sequence *candidate) {
    if (search->hints->len) {
        *candidate = g_array_index(search->hints, Sequence, 0);
        g_array_remove_index(search->hints, 0);
        return true;
    }
    for (int i = 0; i < MOST_REPEATS && search->method->propose(search, candidate); i++)
        if (is_new(search, candidate))
            return true;
    return false;
}

void search_tell(Search *search, const Sequence *candidate, Score score) {
    if (search->method->learn)
        search->method->learn(search, candidate, score);
    search->stalled = score < search->best_score ? 0 : search->stalled + 1;
    if (score < search->best_score ||
        (score == search->best_score &&
         sequence_complexity(candidate) < sequence_complexity(&search->best))) {
        search->best = *candidate;
        search->best_score = score;
    }
}
