/* `hone study`: its kinds, and their options. */
#include "cli/findings.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "recipe/strings.h"
#include "study/comparison.h"
#include "study/enumeration.h"
#include "study/landscape.h"
#include "support/files.h"

enum { MOST_SEEDS = 10000, SUBSPACE_SIZE = 5 };

typedef struct {
    Typed typed;
    Options options;
    char *name, *csv, *seeds_typed, *size_typed;
    uint64_t seeds, size;
    GArray *strings; /* Sequence: the operands. */
} Inquiry;

static void inquiry_clear(Inquiry *inquiry) {
    typed_clear(&inquiry->typed);
    char *all[] = {inquiry->name, inquiry->csv, inquiry->seeds_typed, inquiry->size_typed};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
    g_array_unref(inquiry->strings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

static json_t *walk_space(Study *study, const Inquiry *inquiry, bool surveys, GError **error) {
    uint64_t most = surveys ? MOST_LANDSCAPE_SEQUENCES : inquiry->csv ? MOST_CSV_ROWS : G_MAXUINT64;
    g_autoptr(Atlas) atlas = atlas_explore(study, most, error);
    if (!atlas || (inquiry->csv && !enumeration_export(study, atlas, inquiry->csv, error)))
        return NULL;
    json_t *result = enumeration_summarise(study, atlas);
    if (surveys) {
        project_announce(study->project, "surveying the landscape");
        json_object_update_new(result, landscape_survey(study, atlas));
    }
    return result;
}

static json_t *enumerate(Study *study, const Inquiry *inquiry, GError **error) {
    return walk_space(study, inquiry, false, error);
}

static json_t *landscape(Study *study, const Inquiry *inquiry, GError **error) {
    return walk_space(study, inquiry, true, error);
}

static json_t *compare(Study *study, const Inquiry *inquiry, GError **error) {
    g_autoptr(GArray) attempts =
        contest_run(study, inquiry->typed.methods, (unsigned)inquiry->seeds, error);
    return attempts ? comparison_summarise(study, attempts, (unsigned)inquiry->seeds) : NULL;
}

static json_t *subspace(Study *study, const Inquiry *inquiry, GError **error) {
    g_autoptr(GArray) attempts =
        contest_run(study, inquiry->typed.methods, (unsigned)inquiry->seeds, error);
    return attempts ? comparison_choose_subspace(study, attempts, (unsigned)inquiry->size) : NULL;
}

static json_t *score(Study *study, const Inquiry *inquiry, GError **error) {
    json_auto_t *scores = json_array();
    for (unsigned i = 0; i < inquiry->strings->len; i++) {
        const Sequence *string = &g_array_index(inquiry->strings, Sequence, i);
        Hash trail[SEQUENCE_CAPACITY + 1];
        json_array_append_new(scores,
                              json_pack("{so so}", "sequence", study_spell(study, string), "score",
                                        json_score(study_score(study, string, trail))));
    }
    return study_check_time(study, error) ? json_pack("{sO}", "scores", scores) : NULL;
}

typedef struct {
    const char *name;
    const char *summary;
    const char *own; /* Which of --csv, --seeds, --size and sequences it takes. */
    json_t *(*run)(Study *study, const Inquiry *inquiry, GError **error);
    void (*print)(const json_t *result);
    const char *searches; /* By default; NULL if it does not search. */
    unsigned seeds;
} Kind;

static const Kind KINDS[] = {
    {"enumerate", "Score every sequence of a space", "csv", enumerate, findings_print_enumeration},
    {"landscape", "Also find its local minima, downhill steps and surface", "csv", landscape,
     findings_print_landscape},
    {"compare", "Run searches side by side", "seeds", compare, findings_print_comparison,
     "auto,random,gc-10,hc-10,ga-50x50", 5},
    {"subspace", "Choose the commonest letters among the winners of hill climbs", "seeds size",
     subspace, findings_print_subspace, "hc-10:patience=30,restarts=1", 100},
    {"score", "Score the sequences given", "sequences", score, findings_print_scores},
};

static bool read_strings(Inquiry *inquiry, GError **error) {
    for (char **text = inquiry->typed.common.operands; text && *text; text++) {
        Sequence string;
        if (!string_read(*text, &inquiry->options.bounds.pool, &string, error))
            return false;
        g_array_append_val(inquiry->strings, string);
    }
    return true;
}

static bool check_inquiry(const Kind *kind, const Inquiry *inquiry, GError **error) {
    const Options *options = &inquiry->options;
    if (!options->is_unitwise)
        return fail(error, ERROR_USAGE,
                    "a study takes one of the objectives size, ops and static-ops");
    if (!kind->searches &&
        (inquiry->typed.searches || inquiry->typed.probes || inquiry->typed.seed))
        return fail(error, ERROR_USAGE,
                    "`%s` does not search, so it takes no --search, --probes or --seed",
                    kind->name);
    if (kind->run == landscape && options->bounds.rules.count)
        return fail(error, ERROR_USAGE,
                    "a landscape is of a whole space, so it takes no --constraint");
    if (kind->run == subspace && !options->bounds.pool.letters)
        return fail(error, ERROR_USAGE, "a subspace is chosen from a classic pool");
    if (kind->run == score && options->cluster.port)
        return fail(error, ERROR_USAGE, "`score` has too little work for a cluster");
    if (kind->run == score && inquiry->strings->len == 0)
        return fail(error, ERROR_USAGE, "name a sequence to score, such as " REFERENCE_SEQUENCE);
    /* A cluster's job writes no table, and its machine may lack the folder. */
    return !inquiry->csv || options->cluster.errand ||
           command_check_output(inquiry->csv, true, error);
}

static bool read_inquiry(const Kind *kind, const char *const *argv, Inquiry *inquiry,
                         GError **error) {
    const GOptionEntry all[] = {
        TEXT_OPTION("name", 0, inquiry->name, "What reports call the program", "NAME"),
        TEXT_OPTION("csv", 0, inquiry->csv, "Also write every sequence and its score", "FILE"),
        TEXT_OPTION("seeds", 0, inquiry->seeds_typed, "Runs of each search, from --seed on", "N"),
        TEXT_OPTION("size", 0, inquiry->size_typed, "Letters to choose (default: 5)", "N")};
    GOptionEntry entries[G_N_ELEMENTS(all) + 1] = {all[0]};
    for (size_t i = 1, count = 1; i < G_N_ELEMENTS(all); i++)
        if (word_matches(all[i].long_name, kind->own))
            entries[count++] = all[i];
    bool takes_operands = word_matches("sequences", kind->own);
    g_autofree char *name = g_strconcat("study ", kind->name, NULL);
    Subcommand command = {
        name, takes_operands ? "SEQUENCE... -- BUILD COMMAND" : "-- BUILD COMMAND", kind->summary};
    Defaults defaults = {entries, "classic", kind->searches ? kind->searches : METHODS[0]->name,
                         kind->searches != NULL, takes_operands};
    inquiry->seeds = kind->seeds;
    inquiry->size = SUBSPACE_SIZE;
    return options_parse(&command, argv, defaults, &inquiry->typed, &inquiry->options, error) &&
           options_read_number("--seeds", inquiry->seeds_typed, 1, MOST_SEEDS, &inquiry->seeds,
                               error) &&
           options_read_number("--size", inquiry->size_typed, 1, SEQUENCE_CAPACITY, &inquiry->size,
                               error) &&
           read_strings(inquiry, error) && check_inquiry(kind, inquiry, error);
}

static char *name_program(const Study *study) {
    const char *run = study->options->runs ? study->options->runs[0] : NULL;
    const char *source = ((const Unit *)study->units->pdata[0])->identity.source;
    if (run)
        return g_strdup(run + (g_str_has_prefix(run, "./") ? 2 : 0));
    return study->units->len > 1 ? g_strdup_printf("%s and %u more", source, study->units->len - 1)
                                 : g_strdup(source);
}

static json_t *conduct(const Kind *kind, const Inquiry *inquiry, GError **error) {
    double start = clock_now();
    Study *study = study_open(&inquiry->options, error);
    if (!study)
        return NULL;
    g_autofree char *name = inquiry->name ? g_strdup(inquiry->name) : name_program(study);
    json_auto_t *result = json_pack("{ss so}", "kind", kind->name, "program", json_text(name));
    json_object_update_new(result, study_describe(study));
    g_autoptr(GError) failure = NULL;
    json_t *found = kind->run(study, inquiry, &failure);
    bool done = found && json_object_update_new(result, found) == 0;
    bool restores = !g_error_matches(failure, HONE_ERROR, ERROR_INTERRUPTED);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&failure));
    if (!study_close(study, restores, done ? error : NULL) || !done)
        return NULL;
    json_object_update_new(
        result, json_pack("{sf sf}", "seconds", clock_now() - start, "cpu_seconds", clock_cpu()));
    return json_incref(result);
}

static bool serve(const Kind *kind, const Inquiry *inquiry, GError **error) {
    const Cluster *cluster = &inquiry->options.cluster;
    json_auto_t *errand = cluster_read_errand(cluster, error);
    Study *study = errand ? study_open(&inquiry->options, error) : NULL;
    if (study && kind->searches)
        contest_serve(study, inquiry->typed.methods, (unsigned)inquiry->seeds, errand);
    else if (study)
        atlas_serve(study, errand);
    return study && study_close(study, false, error) &&
           cluster_write_answer(cluster, json_true(), error);
}

static bool run_kind(const Kind *kind, const char *const *argv, GError **error) {
    g_auto(Inquiry) inquiry = {.strings = g_array_new(false, false, sizeof(Sequence))};
    if (!read_inquiry(kind, argv, &inquiry, error))
        return false;
    if (inquiry.options.cluster.errand)
        return serve(kind, &inquiry, error);
    json_auto_t *result = conduct(kind, &inquiry, error);
    terminal_clear_progress();
    if (!result)
        return false;
    /* A landscape includes an enumeration, so each replaces the other. */
    g_autofree char *title =
        g_strdup_printf("%s %s %s %u %s", kind->run == landscape ? "enumerate" : kind->name,
                        inquiry.options.objective->name, inquiry.options.bounds.pool.name,
                        inquiry.options.bounds.length, json_get_text(result, "program"));
    result_keep(inquiry.options.lock_path, title, result);
    if (inquiry.typed.common.json)
        json_print(json_incref(result));
    else
        kind->print(result);
    return true;
}

static bool run(const char *const *argv, GError **error) {
    for (size_t i = 0; argv[1] && i < G_N_ELEMENTS(KINDS); i++)
        if (g_str_equal(argv[1], KINDS[i].name))
            return run_kind(&KINDS[i], argv + 1, error);
    if (!argv[1] || !word_matches(argv[1], "--help -h"))
        return fail(error, ERROR_USAGE,
                    "say which study: enumerate, landscape, compare, subspace or score");
    printf("Usage: hone study KIND [OPTION...] -- BUILD COMMAND\n\n%s.\n\nKinds:\n",
           command_study.summary);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        printf("  %-11s%s\n", KINDS[i].name, KINDS[i].summary);
    puts("\nExample:\n  hone study enumerate --pool classic:plosn --length 10 --for ops --run "
         "./fmin \\\n"
         "      -- hone-cc -O2 fmin.c -o fmin\n\n`hone study KIND --help` lists its options.");
    return true;
}

const Subcommand command_study = {"study", "KIND",
                                  "Map a space of sequences, or compare searches in it", run};
