/* Every distinct sequence that a search asks for is one probe, whether or not its state is new. */
#include "study/contest.h"

/* Without --probes: for a method that has no end of its own, and for one that has. */
enum { ENDLESS_PROBES = 1000, MOST_PROBES = 100000 };

typedef struct {
    Study *study;
    GArray *attempts;
} Contest;

static void attempt_clear(void *attempt) {
    g_array_unref(((Attempt *)attempt)->improvements);
}

static void run_attempt(unsigned index, void *data) {
    const Contest *contest = data;
    Study *study = contest->study;
    Attempt *attempt = &g_array_index(contest->attempts, Attempt, index);
    long most = attempt->method->plan ? MOST_PROBES : ENDLESS_PROBES;
    most = study->options->probes ? study->options->probes : most;
    Sequence string = {0};
    Hash trail[SEQUENCE_CAPACITY + 1];
    g_autoptr(Search) search = search_new(attempt->method, study->space, &string,
                                          study_score(study, &string, trail), attempt->seed);
    g_array_append_vals(attempt->improvements, &(Improvement){0, search->best_score}, 1);
    while (attempt->probes < most && !study_must_stop(study) && search_ask(search, &string)) {
        Score score = study_score(study, &string, trail);
        attempt->probes++;
        if (score < search->best_score)
            g_array_append_vals(attempt->improvements, &(Improvement){attempt->probes, score}, 1);
        if (score == SCORE_FAILED && attempt->rejected++ == 0)
            attempt->first_rejected = string;
        search_tell(search, &string, score, trail);
    }
    attempt->best = search->best;
}

GArray *contest_run(Study *study, const GArray *methods, unsigned seeds, GError **error) {
    g_autoptr(GArray) attempts = g_array_new(false, false, sizeof(Attempt));
    g_array_set_clear_func(attempts, attempt_clear);
    for (unsigned i = 0; i < methods->len * seeds; i++)
        g_array_append_vals(
            attempts,
            &(Attempt){&g_array_index(methods, Method, i / seeds), study->options->seed + i % seeds,
                       .improvements = g_array_new(false, false, sizeof(Improvement))},
            1);
    crew_run(study->project->prober->crew, attempts->len, run_attempt, &(Contest){study, attempts});
    return study_check_time(study, error) ? g_steal_pointer(&attempts) : NULL;
}

Score attempt_score_at(const Attempt *attempt, long probes) {
    unsigned count = attempt->improvements->len;
    while (g_array_index(attempt->improvements, Improvement, count - 1).probes > probes)
        count--;
    return g_array_index(attempt->improvements, Improvement, count - 1).score;
}
