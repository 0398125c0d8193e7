/* `hone learn`: writes a model, and prints what it holds and how far it can be trusted. */
#include "learn/learn.h"

#include "cli/clusters.h"
#include "cli/terminal.h"
#include "support/interrupt.h"

#define USUAL_OUTPUT "hone.model"

enum { USUAL_COUNT = 5, USUAL_CANDIDATES = 64, MOST_CANDIDATES = 10000 };

/* Of each kind of rule and relation; `--json` has them all. */
enum { SHOWN = 5 };

static void print_share(const char *before, const json_t *object, const char *key) {
    if (json_is_number(json_object_get(object, key)))
        printf("%s%.0f%%", before, 100 * json_get_number(object, key));
    else
        printf("%sunknown", before);
}

static void print_kept(const json_t *found, const char *key) {
    print_share("keeps ", json_object_get(found, "kept"), key);
    const json_t *held = json_object_get(found, "kept_held_out");
    (void)fputs(" of the full gain", stdout);
    if (json_is_number(json_object_get(held, key)))
        print_share(", and on other projects ", held, key);
    puts(".");
}

static void print_recipes(const json_t *found, const char *grain) {
    const json_t *recipes = json_object_get(found, "recipes");
    if (json_array_size(recipes) == 0)
        return;
    printf("\nOn %.0f %s, one fixed recipe ", json_get_number(found, "sample"), grain);
    print_kept(found, "fixed");
    g_auto(GStrv) lines = g_strsplit(json_string_value(json_array_get(recipes, 0)), "\n", -1);
    for (char **line = lines; *line && **line; line++)
        if (strchr(g_strstrip(*line), ' ')) /* A part without steps is only its name. */
            printf("    %s\n", *line);
    printf("The best of %zu ", json_array_size(recipes));
    print_kept(found, "all");
}

static double merit_of(const json_t *rule) {
    double trials = json_get_number(rule, "trials");
    return json_is_true(json_object_get(rule, "avoid"))
               ? -trials / (json_get_number(rule, "gains") + 1)
               : json_get_number(rule, "gains") / trials;
}

static int compare_rules(const void *a, const void *b) {
    double first = merit_of(*(json_t *const *)a), second = merit_of(*(json_t *const *)b);
    return (first < second) - (first > second);
}

/* The likeliest to gain, and then the most futile. */
static void print_rules(const json_t *rules) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(rules); i++)
        g_ptr_array_add(sorted, json_array_get(rules, i));
    g_ptr_array_sort(sorted, compare_rules);
    for (unsigned i = 0; i < sorted->len; i++)
        if (i < SHOWN || (i + SHOWN >= sorted->len && merit_of(sorted->pdata[i]) < 0))
            printf("  %6.0f of %-6.0f %s\n", json_get_number(sorted->pdata[i], "gains"),
                   json_get_number(sorted->pdata[i], "trials"),
                   json_get_text(sorted->pdata[i], "rule"));
}

static void print_relations(const json_t *relations, const char *verb) {
    for (size_t i = 0, shown = 0; i < json_array_size(relations) && shown < SHOWN; i++) {
        const json_t *relation = json_array_get(relations, i);
        if (!g_str_equal(json_get_text(relation, "relation"), verb))
            continue;
        printf("  %s %s %s (%.0f times, where %.0f were expected)\n",
               json_get_text(relation, "step"), verb, json_get_text(relation, "other"),
               json_get_number(relation, "observed"), json_get_number(relation, "expected"));
        shown++;
    }
}

static void print_edits(const json_t *part) {
    const json_t *accuracy = json_object_get(part, "accuracy");
    printf("\nOf %.0f edits to `%s`, %.0f gained.\n", json_get_number(part, "trials"),
           json_get_text(part, "part"), json_get_number(part, "gains"));
    print_share("Accuracy on other projects: belief network ", accuracy, "belief");
    print_share(", support-vector machine ", accuracy, "surrogate");
    print_share(", rules ", accuracy, "rules");
    print_share(", relations ", accuracy, "relations");
    puts(".");
    print_rules(json_object_get(part, "rules"));
    print_relations(json_object_get(part, "relations"), "enables");
    print_relations(json_object_get(part, "relations"), "undoes");
}

static void print_expert(const json_t *expert) {
    double projects = json_get_number(expert, "projects");
    printf("%s%s on %s, %s pool%s: %.0f project%s\n", terminal_style(STYLE_BOLD),
           json_get_text(expert, "objective"), json_get_text(expert, "family"),
           json_get_text(expert, "pool"), terminal_style(STYLE_PLAIN), projects,
           projects > 1 ? "s" : ", and cross-validation needs two");
    print_recipes(json_object_get(expert, "units"), "units");
    print_recipes(json_object_get(expert, "functions"), "functions");
    for (size_t i = 0; i < json_array_size(json_object_get(expert, "edits")); i++)
        print_edits(json_array_get(json_object_get(expert, "edits"), i));
    putchar('\n');
}

/* A store goes by its project's folder, its own, its database, or its lock. */
static bool add_store(const char *typed, Words *locks, GError **error) {
    g_autofree char *real = realpath(typed, NULL);
    g_autoptr(GString) folder = g_string_new(real);
    char *inside = g_strrstr(folder->str, "/" STORE_FOLDER);
    if (inside && word_matches(inside + 1, STORE_FOLDER " " STORE_FOLDER "/" STORE_DATABASE))
        g_string_truncate(folder, (size_t)(inside - folder->str));
    else if (g_file_test(typed, G_FILE_TEST_IS_REGULAR))
        g_string_truncate(folder, (size_t)(strrchr(folder->str, '/') - folder->str));
    const char *lock = g_string_append(folder, "/" LOCK_NAME)->str;
    if (!real || !store_exists(lock))
        return fail(error, ERROR_FAILED, "there is no store in %s; run `hone tune` there first",
                    typed);
    if (!words_contain(locks, lock))
        words_add(locks, lock);
    return true;
}

static bool run(const char *const *argv, GError **error) {
    g_auto(Common) common = {};
    g_autofree char *output = NULL, *best = NULL, *tried = NULL;
    g_auto(ClusterTyped) typed_cluster = {};
    Cluster cluster;
    gboolean skips_folds = false;
    const GOptionEntry entries[] = {
        TEXT_OPTION("output", 'o', output, "The model (default: " USUAL_OUTPUT ")", "FILE"),
        TEXT_OPTION("best", 0, best, "Recipes to keep (default: 5)", "K"),
        TEXT_OPTION("candidates", 0, tried, "Winners to try on all the code (default: 64)", "N"),
        {"no-folds", 0, 0, G_OPTION_ARG_NONE, &skips_folds,
         "Do not cross-validate the recipes: the same model, sooner"},
        CLUSTER_OPTIONS(typed_cluster),
        {}};
    uint64_t count = USUAL_COUNT, candidates = USUAL_CANDIDATES;
    if (!command_parse(&command_learn, argv, entries, &common, error) ||
        !options_read_number("--best", best, 1, MOST_RECIPES / 2, &count, error) ||
        !options_read_number("--candidates", tried, 1, MOST_CANDIDATES, &candidates, error) ||
        !cluster_read(&typed_cluster, &cluster, error))
        return false;
    if (common.rest)
        return fail(error, ERROR_USAGE, "this command takes no build");
    const char *path = output ? output : USUAL_OUTPUT;
    g_autofree char *here = g_path_get_dirname(common.lock);
    if (!command_check_output(path, false, error))
        return false;
    g_autoptr(Words) locks = words_new();
    for (const char *const *typed = common.operands ? (const char *const *)common.operands
                                                    : WORDS(here);
         *typed; typed++)
        if (!add_store(*typed, locks, error))
            return false;
    interrupt_install();
    Lesson lesson = {locks,
                     (unsigned)count,
                     (unsigned)candidates,
                     (unsigned)common.jobs,
                     terminal_show_progress,
                     cluster,
                     common.lock,
                     skips_folds};
    if (cluster.errand)
        return learn_serve(&lesson, error);
    g_autoptr(Knowledge) knowledge = knowledge_new();
    json_auto_t *report = learn(&lesson, knowledge, error);
    terminal_clear_progress();
    g_autofree char *text = knowledge_format(knowledge);
    if (!report || !g_file_set_contents(path, text, -1, error))
        return false;
    json_object_set_new(report, "model", json_text(path));
    if (common.json) {
        json_print(json_incref(report));
        return true;
    }
    for (size_t i = 0; i < json_array_size(json_object_get(report, "experts")); i++)
        print_expert(json_array_get(json_object_get(report, "experts"), i));
    g_autofree char *shown = terminal_name(path);
    printf("Wrote %s. Use it with `hone tune --model`, or name it in HONE_MODEL.\n", shown);
    return true;
}

const Subcommand command_learn = {"learn", "[FOLDER...]",
                                  "Write a model from the searches in some projects' stores", run};
