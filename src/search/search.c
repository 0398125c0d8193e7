/* What all methods share: the best so far, hints, rounds, and the memory of what was proposed. */
#include "search/search.h"

/* A method that repeats itself this many times in a row has run out of candidates. */
enum { MOST_REPEATS = 1000 };

static void *key_of(const Sequence *sequence) {
    return GSIZE_TO_POINTER(sequence_hash(sequence));
}

bool search_is_fresh(const Search *search, const Sequence *sequence) {
    return sequence->length <= MAX(search->space->longest, search->start.sequence.length) &&
           !g_hash_table_contains(search->seen, key_of(sequence)) &&
           rules_allow(&search->space->rules, sequence);
}

static bool claim(Search *search, const Sequence *sequence) {
    return search_is_fresh(search, sequence) &&
           g_hash_table_insert(search->seen, key_of(sequence), NULL);
}

Search *search_new(const Method *method, const Space *space, const Sequence *start, Score score,
                   Hash seed) {
    Search *search = g_new(Search, 1);
    *search = (Search){.method = method,
                       .space = space,
                       .random = random_new(seed),
                       .start = {*start, score},
                       .best = *start,
                       .best_score = SCORE_FAILED,
                       .hints = g_array_new(false, false, sizeof(Sequence)),
                       .seen = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .round = g_array_new(false, false, sizeof(Trial)),
                       .untold = 1,
                       .state = g_malloc0(method->state_size)};
    search_tell(search, start, score, NULL);
    return search;
}

void search_free(Search *search) {
    if (search->method->clear)
        search->method->clear(search->state);
    g_rand_free(search->random);
    g_array_unref(search->hints);
    g_hash_table_unref(search->seen);
    g_array_unref(search->round);
    g_free(search->adviser);
    g_free(search->state);
    g_free(search);
}

void search_hint(Search *search, const Sequence *hint) {
    if (claim(search, hint))
        g_array_append_vals(search->hints, hint, 1);
}

/* Until the round is over, a trial's score is NAN if it is to be proposed. */
void search_queue(Search *search, const Sequence *candidate) {
    g_array_append_vals(search->round,
                        &(Trial){*candidate, claim(search, candidate) ? (Score)NAN : 0}, 1);
}

static void begin_round(Search *search) {
    g_autoptr(GArray) last = search->round;
    for (unsigned i = 0; i < last->len; i++) {
        Trial *trial = &g_array_index(last, Trial, i);
        const Score *told = g_hash_table_lookup(search->seen, key_of(&trial->sequence));
        trial->score = told ? *told : SCORE_FAILED;
    }
    search->round = g_array_new(false, false, sizeof(Trial));
    search->next = 0;
    search->has_planned = true;
    search->method->plan(search, (const Trial *)last->data, last->len);
}

static bool take_from_round(Search *search, Sequence *candidate) {
    while (search->round->len || !search->has_planned) {
        while (search->next < search->round->len) {
            const Trial *trial = &g_array_index(search->round, Trial, search->next++);
            *candidate = trial->sequence;
            if (isnan(trial->score))
                return true;
        }
        if (search->untold)
            return false;
        begin_round(search);
    }
    return false;
}

static bool find_candidate(Search *search, Sequence *candidate) {
    if (search->hints->len) {
        *candidate = g_array_index(search->hints, Sequence, 0);
        g_array_remove_index(search->hints, 0);
        return true;
    }
    if (search->method->plan)
        return take_from_round(search, candidate);
    for (int i = 0; i < MOST_REPEATS && search->method->propose(search, candidate); i++)
        if (claim(search, candidate))
            return true;
    return false;
}

bool search_ask(Search *search, Sequence *candidate) {
    bool found = find_candidate(search, candidate);
    search->untold += found;
    return found;
}

void search_tell(Search *search, const Sequence *candidate, Score score, const Hash *trail) {
    search->untold--;
    g_hash_table_insert(search->seen, key_of(candidate), g_memdup2(&score, sizeof score));
    if (search->method->learn)
        search->method->learn(search, &(Trial){*candidate, score}, trail);
    search->stalled = score < search->best_score ? 0 : search->stalled + 1;
    if (score < search->best_score ||
        (score == search->best_score &&
         sequence_complexity(candidate) < sequence_complexity(&search->best))) {
        search->best = *candidate;
        search->best_score = score;
    }
}
