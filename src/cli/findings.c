/* Percentages are of the first paper's fixed sequence, as in that paper. */
#include "cli/findings.h"

#include "cli/terminal.h"
#include "study/study.h"

static const double WITHIN_PERCENT[] = {0, 1, 2, 5, 10, 25};
static const double PATIENCE_PERCENT[] = {10, 20, 50};

static double percent_of_reference(const json_t *result, Score score) {
    return 100 * score / json_get_number(result, "reference");
}

static void print_score(const json_t *result, Score score, const char *label, const char *detail) {
    if (score == SCORE_FAILED)
        printf("%12s %8s", "rejected", "");
    else if (!isfinite(percent_of_reference(result, score)))
        printf("%12.0f %8s", score, "");
    else
        printf("%12.0f %7.1f%%", score, percent_of_reference(result, score));
    printf("  %s%s%s\n", label, detail ? " " : "", detail ? detail : "");
}

static void print_heading(const json_t *result) {
    g_autofree char *program = terminal_name(json_get_text(result, "program"));
    printf("%s%s%s, in %s\n", terminal_style(STYLE_BOLD), program, terminal_style(STYLE_PLAIN),
           json_get_text(result, "unit"));
    print_score(result, json_get_number(result, "unoptimised"), "no steps", NULL);
    print_score(result, json_get_number(result, "baseline"), "your own flags", NULL);
    print_score(result, json_get_number(result, "reference"), REFERENCE_SEQUENCE, NULL);
}

static void print_distribution(const json_t *result) {
    printf("\n%9s %16s %9s\n", "within", "sequences", "share");
    for (size_t i = 0; i < G_N_ELEMENTS(WITHIN_PERCENT); i++) {
        Score limit = json_get_number(result, "best") * (1 + WITHIN_PERCENT[i] / 100);
        json_int_t count = 0;
        const char *score;
        json_t *sequences;
        json_object_foreach (json_object_get(result, "histogram"), score, sequences)
            count += g_ascii_strtod(score, NULL) <= limit ? json_integer_value(sequences) : 0;
        printf("%8.0f%% %16lld %8.3f%%\n", WITHIN_PERCENT[i], count,
               100 * (double)count / json_get_number(result, "sequences"));
    }
}

void findings_print_enumeration(const json_t *result) {
    print_heading(result);
    if (json_get_text(result, "best_sequence")) {
        print_score(result, json_get_number(result, "best"),
                    "best:", json_get_text(result, "best_sequence"));
        print_score(result, json_get_number(result, "worst"),
                    "worst:", json_get_text(result, "worst_sequence"));
        print_distribution(result);
    }
    g_autofree char *spent = terminal_duration(json_get_number(result, "seconds"));
    printf("\n%lld sequences of %.0f steps from %s reach %.0f states (%s).\n",
           json_integer_value(json_object_get(result, "sequences")),
           json_get_number(result, "length"), json_get_text(result, "pool"),
           json_get_number(result, "states"), spent);
    if (json_get_text(result, "rejected_sequence"))
        printf("%.0f were rejected, such as %s.\n", json_get_number(result, "rejected"),
               json_get_text(result, "rejected_sequence"));
}

static void print_counts(const char *title, const json_t *counts) {
    printf("%s:", title);
    for (size_t i = 0; i < json_array_size(counts); i++)
        if (json_integer_value(json_array_get(counts, i)))
            printf("  %zu: %lld", i, json_integer_value(json_array_get(counts, i)));
    putchar('\n');
}

void findings_print_landscape(const json_t *result) {
    findings_print_enumeration(result);
    const json_t *minima = json_object_get(result, "minima");
    printf("\nLocal minima: %.0f strict, %.0f non-strict.\n", json_get_number(minima, "strict"),
           json_get_number(minima, "nonstrict"));
    print_counts("Minima by the changes needed to get lower (0: the best)",
                 json_object_get(minima, "by_depth"));
    print_counts("Sequences by steps of steepest descent",
                 json_object_get(result, "downhill_steps"));
    const json_t *patience = json_object_get(result, "patience");
    printf("Chance of a downhill step, by patience:");
    for (size_t i = 0; json_array_size(patience) && i < G_N_ELEMENTS(PATIENCE_PERCENT); i++) {
        size_t tried = (size_t)ceil(PATIENCE_PERCENT[i] * (double)json_array_size(patience) / 100);
        printf("  %.0f%%: %.2f", PATIENCE_PERCENT[i],
               json_get_number(json_array_get(patience, tried - 1), "probability"));
    }
    puts("\n`hone report` draws these, and the surface.");
}

static void print_search(const json_t *result, const json_t *search, const json_t *first) {
    const char *name = json_get_text(search, "name");
    const char *probes;
    json_t *score;
    json_object_foreach (json_object_get(search, "at"), probes, score)
        printf("%7.1f%%", percent_of_reference(result, json_number_value(score)));
    printf("%7.1f%% %7.0f", percent_of_reference(result, json_get_number(search, "score")),
           json_get_number(search, "probes"));
    double matched = json_get_number(json_object_get(first, "reaches"), name);
    if (isfinite(matched))
        printf(" %8.0f  %s\n", matched, name);
    else
        printf(" %8s  %s\n", "never", name);
    for (size_t i = 0; i < json_array_size(json_object_get(search, "runs")); i++) {
        const char *rejected =
            json_get_text(json_array_get(json_object_get(search, "runs"), i), "rejected_sequence");
        if (rejected)
            printf("  rejected: %s\n", rejected);
    }
}

void findings_print_comparison(const json_t *result) {
    print_heading(result);
    const json_t *searches = json_object_get(result, "searches");
    const json_t *first = json_array_get(searches, 0);
    const char *probes;
    json_t *score;
    putchar('\n');
    json_object_foreach (json_object_get(first, "at"), probes, score)
        printf("%8s", probes);
    printf("%8s %7s %8s  search\n", "final", "probes", "matched");
    for (size_t i = 0; i < json_array_size(searches); i++)
        print_search(result, json_array_get(searches, i), first);
    printf("\nMedians of %.0f seeds: the best after so many probes and at the end, the probes "
           "used, and\n"
           "those after which %s had matched that final score.\n",
           json_get_number(result, "seeds"), json_get_text(first, "name"));
}

void findings_print_subspace(const json_t *result) {
    print_heading(result);
    printf("\nLetters in the winners of %.0f climbs:", json_get_number(result, "climbs"));
    const char *letter;
    json_t *count;
    json_object_foreach (json_object_get(result, "counts"), letter, count)
        printf(" %s %lld", letter, json_integer_value(count));
    printf("\nThe subspace is --pool %s\n", json_get_text(result, "subspace"));
}

void findings_print_scores(const json_t *result) {
    print_heading(result);
    putchar('\n');
    const json_t *scores = json_object_get(result, "scores");
    for (size_t i = 0; i < json_array_size(scores); i++)
        print_score(result, json_get_number(json_array_get(scores, i), "score"),
                    json_get_text(json_array_get(scores, i), "sequence"), NULL);
}
