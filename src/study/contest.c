/* Every distinct sequence that a search asks for is one probe, whether or not its state is new. */
#include "study/contest.h"

#include "study/remote.h"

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
    Sequence string = {};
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

/* Every so many of the attempts, from the first on. */
static GArray *run_some(Study *study, const GArray *methods, unsigned seeds, unsigned first,
                        unsigned step) {
    GArray *attempts = g_array_new(false, false, sizeof(Attempt));
    g_array_set_clear_func(attempts, attempt_clear);
    for (unsigned i = first; i < methods->len * seeds; i += step)
        g_array_append_vals(
            attempts,
            &(Attempt){&g_array_index(methods, Method, i / seeds), study->options->seed + i % seeds,
                       .improvements = g_array_new(false, false, sizeof(Improvement))},
            1);
    crew_run(study->project->prober->crew, attempts->len, run_attempt, &(Contest){study, attempts});
    return attempts;
}

GArray *contest_run(Study *study, const GArray *methods, unsigned seeds, GError **error) {
    unsigned jobs = MIN(study->options->cluster.workers, methods->len * seeds);
    json_auto_t *errands = json_array();
    for (unsigned i = 0; i < jobs; i++)
        json_array_append_new(errands, json_pack("{si si}", "first", i, "step", jobs));
    if (jobs && !study_send(study, errands, error))
        return NULL;
    g_autoptr(GArray) attempts = run_some(study, methods, seeds, 0, 1);
    return study_check_time(study, error) ? g_steal_pointer(&attempts) : NULL;
}

void contest_serve(Study *study, const GArray *methods, unsigned seeds, const json_t *errand) {
    g_array_unref(run_some(study, methods, seeds, (unsigned)json_get_number(errand, "first"),
                           (unsigned)json_get_number(errand, "step")));
}

Score attempt_score_at(const Attempt *attempt, long probes) {
    unsigned count = attempt->improvements->len;
    while (g_array_index(attempt->improvements, Improvement, count - 1).probes > probes)
        count--;
    return g_array_index(attempt->improvements, Improvement, count - 1).score;
}
