/* Figures over seeds are medians. */
#include "study/comparison.h"

#include "passes/step.h"
#include "search/interval.h"

static const long CHECKPOINTS[] = {100, 250, 500, 1000};

/* The attempts of one method. */
typedef struct {
    const Attempt *first;
    unsigned count;
} Rival;

typedef double (*Measure)(const Attempt *attempt, double argument);

static double median(Rival rival, Measure measure, double argument) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < rival.count; i++)
        g_array_append_vals(values, &(double){measure(rival.first + i, argument)}, 1);
    return median_of(values);
}

static double score_at(const Attempt *attempt, double probes) {
    return attempt_score_at(attempt, (long)probes);
}

static double probes_used(const Attempt *attempt, double) {
    return (double)attempt->probes;
}

static double probes_to_reach(const Attempt *attempt, double score) {
    for (unsigned i = 0; i < attempt->improvements->len; i++)
        if (g_array_index(attempt->improvements, Improvement, i).score <= score)
            return (double)g_array_index(attempt->improvements, Improvement, i).probes;
    return INFINITY;
}

static json_t *json_attempt(const Study *study, const Attempt *attempt) {
    json_t *improvements = json_array();
    for (unsigned i = 0; i < attempt->improvements->len; i++) {
        const Improvement *step = &g_array_index(attempt->improvements, Improvement, i);
        json_array_append_new(improvements,
                              json_pack("[Io]", (json_int_t)step->probes, json_score(step->score)));
    }
    return json_pack("{sI sI so so sI so so}", "seed", (json_int_t)attempt->seed, "probes",
                     (json_int_t)attempt->probes, "score",
                     json_score(attempt_score_at(attempt, G_MAXINT)), "sequence",
                     study_spell(study, &attempt->best), "rejected", (json_int_t)attempt->rejected,
                     "rejected_sequence",
                     attempt->rejected ? study_spell(study, &attempt->first_rejected) : json_null(),
                     "improvements", improvements);
}

static json_t *json_rival(const Study *study, Rival rival, const GArray *attempts) {
    json_t *at = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKPOINTS); i++) {
        g_autofree char *key = g_strdup_printf("%ld", CHECKPOINTS[i]);
        json_object_set_new(at, key, json_score(median(rival, score_at, (double)CHECKPOINTS[i])));
    }
    json_t *reaches = json_object();
    for (unsigned i = 0; i < attempts->len; i += rival.count) {
        Rival other = {&g_array_index(attempts, Attempt, i), rival.count};
        json_object_set_new(
            reaches, other.first->method->name,
            json_score(median(rival, probes_to_reach, median(other, score_at, G_MAXINT))));
    }
    json_t *runs = json_array();
    for (unsigned i = 0; i < rival.count; i++)
        json_array_append_new(runs, json_attempt(study, rival.first + i));
    return json_pack("{ss so so so so so}", "name", rival.first->method->name, "score",
                     json_score(median(rival, score_at, G_MAXINT)), "probes",
                     json_score(median(rival, probes_used, 0)), "at", at, "reaches", reaches,
                     "runs", runs);
}

json_t *comparison_summarise(const Study *study, const GArray *attempts, unsigned seeds) {
    json_t *searches = json_array();
    for (unsigned i = 0; i < attempts->len; i += seeds)
        json_array_append_new(
            searches,
            json_rival(study, (Rival){&g_array_index(attempts, Attempt, i), seeds}, attempts));
    return json_pack("{si so}", "seeds", (int)seeds, "searches", searches);
}

typedef struct {
    Gene letter;
    unsigned count;
} Frequency;

static int compare_frequencies(const void *a, const void *b) {
    return (int)((const Frequency *)b)->count - (int)((const Frequency *)a)->count;
}

json_t *comparison_choose_subspace(const Study *study, const GArray *attempts, unsigned size) {
    g_autoptr(GArray) frequencies = g_array_new(false, false, sizeof(Frequency));
    for (unsigned letter = 0; letter < study->space->letters->len; letter++) {
        Frequency frequency = {space_letter(study->space, letter)};
        for (unsigned i = 0; i < attempts->len; i++) {
            const Sequence *winner = &g_array_index(attempts, Attempt, i).best;
            for (unsigned at = 0; at < winner->length; at++)
                frequency.count += winner->genes[at].kind == frequency.letter.kind;
        }
        g_array_append_val(frequencies, frequency);
    }
    g_array_sort(frequencies, compare_frequencies);
    g_autoptr(GString) pool = g_string_new("classic:");
    json_t *counts = json_object();
    for (unsigned i = 0; i < frequencies->len; i++) {
        const Frequency *frequency = &g_array_index(frequencies, Frequency, i);
        const char letter[] = {step_at(frequency->letter.kind)->letter, 0};
        json_object_set_new(counts, letter, json_integer(frequency->count));
        g_string_append(pool, i < size ? letter : "");
    }
    return json_pack("{si ss so}", "climbs", (int)attempts->len, "subspace", pool->str, "counts",
                     counts);
}
