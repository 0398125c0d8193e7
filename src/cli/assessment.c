/* Ratios are the tuned score over the baseline's, so lower is better, as everywhere. */
#include "cli/assessment.h"

#include "cli/nests.h"
#include "cli/terminal.h"

static const struct {
    const char *name;
    const char *sentence;
} ENDINGS[] = {
    [ENDING_GAIN] = {"gain"},
    [ENDING_KEPT] = {"kept", "Nothing clearly beat the lock's recipes, so they stay."},
    [ENDING_NO_GAIN] = {"no gain", "No gain: nothing clearly beat the baseline, so it stays."},
    [ENDING_NO_TIME] = {"no time", "Too few runs fitted in the budget to show a gain, so the lock "
                                   "is unchanged. Raise --budget, or shorten the run."},
    [ENDING_SET_BACK] =
        {"set back",
         "No gain: the best candidate failed in your own build or check, so the baseline stays."},
    [ENDING_BIASED] = {"biased", "No gain: the best candidate is worse under --validate, so the "
                                 "baseline stays. Train on more inputs."},
    [ENDING_MISBEHAVED] = {"misbehaved", "No gain: the best candidate gave another answer under "
                                         "--validate, so the baseline stays."},
};

static bool is_shipped(const Assessment *assessment) {
    return assessment->ending == ENDING_GAIN || assessment->ending == ENDING_KEPT;
}

static char *spell_score(Meter meter, double score) {
    if (meter == METER_TIME)
        return score < G_USEC_PER_SEC ? g_strdup_printf("%.2f ms", score / 1e3)
                                      : g_strdup_printf("%.3f s", score / 1e6);
    return g_strdup_printf(meter == METER_COMMAND && fabs(score) < 1e6 ? "%.6g" : "%.0f", score);
}

static double saved(const Figure *figure, double score) {
    return figure->baseline != 0 ? 100 * (figure->baseline - score) / fabs(figure->baseline) : 0;
}

static double score_at(const Figure *figure, double difference) {
    return figure->difference.pairs == 0 ? figure->tuned
           : isfinite(difference)        ? value_at_difference(figure->baseline, difference)
                                         : (double)NAN;
}

static void print_figure(const Options *options, const Figure *figure, const char *remark) {
    g_autofree char *baseline = spell_score(figure->meter, figure->baseline);
    g_autofree char *tuned = spell_score(figure->meter, figure->tuned);
    const Interval *difference = &figure->difference;
    if (isnan(difference->middle) || isnan(figure->tuned))
        return;
    printf("%12s %12s %6.1f%%  %s%s", baseline, tuned, saved(figure, figure->tuned),
           OBJECTIVES[figure->meter]->name, remark);
    if (figure->meter == METER_TIME)
        printf(": %.3fx", 1 / ratio_of_difference(difference->middle));
    if (difference->pairs >= FEWEST_PAIRS && figure->meter == METER_TIME)
        printf(" (95%% interval %.3fx to %.3fx, %u pairs of runs)",
               1 / ratio_of_difference(difference->high), 1 / ratio_of_difference(difference->low),
               difference->pairs);
    else if (difference->pairs >= FEWEST_PAIRS)
        printf(" (95%% interval %.1f%% to %.1f%%, %u pairs of runs)",
               saved(figure, score_at(figure, difference->high)),
               saved(figure, score_at(figure, difference->low)), difference->pairs);
    if (options->goal.limits[figure->meter].text && !*remark)
        printf(", limit %s", options->goal.limits[figure->meter].text);
    putchar('\n');
}

void assessment_print_table(const Options *options, const Assessment *assessment) {
    printf("%12s %12s %7s  %s\n%s", "baseline", is_shipped(assessment) ? "tuned" : "best tried",
           "saved", "objective", terminal_style(STYLE_BOLD));
    for (unsigned i = 0; i < assessment->figures->len; i++)
        print_figure(options, &g_array_index(assessment->figures, Figure, i), "");
    printf("%s", terminal_style(STYLE_PLAIN));
    for (unsigned i = 0; assessment->validation && i < assessment->validation->len; i++)
        if (OBJECTIVES[g_array_index(assessment->validation, Figure, i).meter]->needs_run)
            print_figure(options, &g_array_index(assessment->validation, Figure, i),
                         " under --validate");
}

const char *assessment_ending(const Assessment *assessment) {
    return ENDINGS[assessment->ending].sentence;
}

/* Points of saving in training that validation does not show, for the first objective of a run. */
static double bias_of(const Assessment *assessment) {
    for (unsigned i = 0; assessment->validation && i < assessment->figures->len; i++) {
        const Figure *trained = &g_array_index(assessment->figures, Figure, i);
        const Figure *unseen = &g_array_index(assessment->validation, Figure, i);
        if (OBJECTIVES[trained->meter]->needs_run)
            return saved(trained, trained->tuned) - saved(unseen, unseen->tuned);
    }
    return NAN;
}

void assessment_print_notes(const Options *options, const Assessment *assessment) {
    json_auto_t *nests = nests_describe(assessment->nests);
    nests_print_briefly(nests);
    if (!isnan(bias_of(assessment)))
        printf("Training bias: the saving is %.1f points %s under --run than under --validate.\n",
               fabs(bias_of(assessment)), bias_of(assessment) >= 0 ? "higher" : "lower");
    if (options->runs && !assessment->has_profile && assessment->ending != ENDING_NO_TIME)
        puts("No profile was taken. That needs a run, on this machine, of this build's code for "
             "Linux with a C library.");
    if (!assessment->compares_all)
        puts("The baseline's output differs from run to run, so only the check has tested it.");
}

static json_t *json_ratio(const Figure *figure, double score) {
    return json_score(figure->baseline != 0 ? score / figure->baseline : (double)NAN);
}

static json_t *json_figures(const Options *options, const GArray *figures) {
    json_t *all = figures ? json_array() : json_null();
    for (unsigned i = 0; figures && i < figures->len; i++) {
        const Figure *figure = &g_array_index(figures, Figure, i);
        const Objective *objective = OBJECTIVES[figure->meter];
        json_array_append_new(
            all,
            json_pack("{ss ss so so so s[oo] si so}", "objective", objective->name, "unit",
                      objective->unit, "baseline", json_score(figure->baseline), "tuned",
                      json_score(figure->tuned), "ratio", json_ratio(figure, figure->tuned),
                      "interval", json_ratio(figure, score_at(figure, figure->difference.low)),
                      json_ratio(figure, score_at(figure, figure->difference.high)), "pairs",
                      (int)figure->difference.pairs, "limit",
                      json_score(goal_ceiling(&options->goal, figure->meter, figure->baseline))));
    }
    return all;
}

static json_t *json_savings(const Goal *goal, const Values *values) {
    json_t *row = json_array();
    for (unsigned i = 0; i < goal->meter_count; i++)
        json_array_append_new(row, json_score(-100 * values->of[goal->meters[i]]));
    return row;
}

static bool dominates(const Goal *goal, const Values *ours, const Values *theirs) {
    bool is_better = false;
    for (const Meter *meter = goal->meters; meter < goal->meters + goal->meter_count; meter++) {
        if (ours->of[*meter] > theirs->of[*meter])
            return false;
        is_better |= ours->of[*meter] < theirs->of[*meter];
    }
    return is_better;
}

static json_t *json_candidates(const Goal *goal, const Assessment *assessment) {
    const GArray *scores = assessment->standings.differences;
    json_t *candidates = json_array();
    const Values *all = (const Values *)scores->data;
    for (const Values *one = all; one < all + scores->len; one++) {
        bool is_on_front = true;
        for (const Values *other = all; is_on_front && other < all + scores->len; other++)
            is_on_front = !dominates(goal, other, one);
        json_t *row = json_array();
        for (unsigned i = 0; i < goal->meter_count; i++) {
            const Figure *figure = &g_array_index(assessment->figures, Figure, i);
            double score = value_at_difference(figure->baseline, one->of[figure->meter]);
            json_array_append_new(
                row, json_score(figure->meter == METER_COMMAND ? score : round(score)));
        }
        json_array_append_new(candidates,
                              json_pack("{so sb}", "scores", row, "front", is_on_front));
    }
    return candidates;
}

json_t *assessment_describe(const Options *options, const Assessment *assessment) {
    json_t *effects = json_array();
    for (unsigned i = 0; i < assessment->standings.lessons->len; i++) {
        const Lesson *lesson = &g_array_index(assessment->standings.lessons, Lesson, i);
        json_array_append_new(effects,
                              json_pack("{so so}", "what", json_text(lesson->what), "saved_percent",
                                        json_savings(&options->goal, &lesson->difference)));
    }
    return json_pack(
        "{ss so so so so so so sb sb sb}", "ending", ENDINGS[assessment->ending].name, "nests",
        nests_describe(assessment->nests), "measures", json_figures(options, assessment->figures),
        "validation", json_figures(options, assessment->validation), "training_bias",
        json_score(bias_of(assessment)), "candidates", json_candidates(&options->goal, assessment),
        "effects", effects, "profiled", assessment->has_profile, "relinked", assessment->relinks,
        "output_compared", options->runs && assessment->compares_all);
}
