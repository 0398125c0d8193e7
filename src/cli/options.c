/* From words to Options. */
#include "cli/options.h"

#include "cli/goals.h"
#include "cli/terminal.h"
#include "recipe/constraints.h"
#include "support/interrupt.h"

#include <signal.h>

static const struct {
    const char *suffix;
    double seconds;
} TIME_UNITS[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};

static const double LONGEST_BUDGET = 1000 * 3600.0;

#define NO_CONSTRAINT "none"

void typed_clear(Typed *typed) {
    char *all[] = {typed->objective, typed->pool,  typed->length,   typed->measure,
                   typed->tolerance, typed->check, typed->database, typed->budget,
                   typed->probes,    typed->seed};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
    GStrv lists[] = {typed->searches,    typed->constraints, typed->runs,
                     typed->validations, typed->outputs,     typed->limits};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_clear_pointer(&typed->search_names, g_ptr_array_unref);
    g_clear_pointer(&typed->methods, g_array_unref);
    g_clear_pointer(&typed->argv, g_ptr_array_unref);
    cluster_typed_clear(&typed->cluster);
    common_clear(&typed->common);
}

bool options_read_time(const char *option, const char *text, double *seconds, GError **error) {
    if (!text)
        return true;
    char *suffix;
    double number = g_ascii_strtod(text, &suffix);
    for (size_t i = 0; i < G_N_ELEMENTS(TIME_UNITS); i++)
        if (g_str_equal(suffix, TIME_UNITS[i].suffix))
            *seconds = number * TIME_UNITS[i].seconds;
    return (*seconds > 0 && *seconds <= LONGEST_BUDGET) ||
           fail(error, ERROR_USAGE, "%s '%s' is not a time like 90s, 10m or 2h, up to 1000h",
                option, text);
}

static bool read_tolerance(const char *text, double *tolerance, GError **error) {
    char *end = NULL;
    *tolerance = text ? g_ascii_strtod(text, &end) : (double)NAN;
    return !text || (*text && !*end && *tolerance >= 0 && *tolerance < 1) ||
           fail(error, ERROR_USAGE, "--tolerance '%s' is not a number from 0 up to 1, such as 1e-6",
                text);
}

/* A comma parts two searches, unless a setting follows it. */
static bool read_searches(Typed *typed, const char *usual, GError **error) {
    g_autofree char *all = typed->searches ? g_strjoinv(",", typed->searches) : g_strdup(usual);
    g_auto(GStrv) names = g_regex_split_simple(",(?![^,:]*=)", all, G_REGEX_RAW, 0);
    typed->search_names = words_new();
    typed->methods = g_array_new(false, false, sizeof(Method));
    for (char **name = names; *name; name++) {
        if (words_contain(typed->search_names, *name))
            continue;
        words_add(typed->search_names, *name);
        Method method;
        if (!method_read(typed->search_names->pdata[typed->methods->len], &method, error))
            return false;
        g_array_append_val(typed->methods, method);
    }
    return typed->methods->len > 0 ||
           fail(error, ERROR_USAGE, "--search names no search; see `hone list searches`");
}

static bool read_bounds(const Typed *typed, Defaults defaults, Bounds *bounds, GError **error) {
    uint64_t length = USUAL_LENGTH;
    if (!pool_read(typed->pool ? typed->pool : defaults.pool, &bounds->pool, error) ||
        !options_read_number("--length", typed->length, 1, SEQUENCE_CAPACITY, &length, error))
        return false;
    bounds->length = (unsigned)length;
    for (char **text = typed->constraints; text && *text; text++) {
        if (g_str_equal(*text, NO_CONSTRAINT))
            defaults.is_constrained = false;
        else if (!constraint_read(*text, &bounds->rules, error))
            return false;
    }
    if (defaults.is_constrained)
        constraints_declare(&bounds->pool, &bounds->rules);
    return true;
}

static bool check_build(const Options *options, GError **error) {
    if (!options->command == !options->database)
        return fail(error, ERROR_USAGE,
                    "give either a build command, as in `-- make`, or -p with a build folder");
    return options->command || !(options->runs || options->measure) ||
           fail(error, ERROR_USAGE, "a run needs a build command that links the program, not -p");
}

/* `more` may be NULL. */
static bool parse(const Subcommand *command, const char *const *argv, const GOptionEntry *first,
                  const GOptionEntry *more, Typed *typed, Options *options, GError **error) {
    const GOptionEntry shared[] = {
        LIST_OPTION("run", typed->runs, "A shell command that runs the program; may repeat", "CMD"),
        LIST_OPTION("output", typed->outputs,
                    "A file that a run writes, which must match the baseline's", "FILE"),
        TEXT_OPTION("tolerance", 0, typed->tolerance,
                    "How far numbers in a run's results may differ", "PART"),
        TEXT_OPTION("build-path", 'p', typed->database,
                    "Read DIR/compile_commands.json; run no build", "DIR"),
        TEXT_OPTION("budget", 0, typed->budget, "Wall time for everything: 90s, 10m, 2h", "TIME"),
        {}};
    const GOptionEntry *const lists[] = {first, more, shared};
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const GOptionEntry *entry = lists[i]; entry && entry->long_name; entry++)
            g_array_append_vals(entries, entry, 1);
    const Common *common = &typed->common;
    if (!command_parse(command, argv, (const GOptionEntry *)entries->data, &typed->common, error))
        return false;
    words_add_all(typed->argv = words_split(command->name), argv + 1);
    *options = (Options){.command = common->rest && *common->rest ? common->rest : NULL,
                         .database = typed->database,
                         .check = typed->check,
                         .runs = (const char *const *)typed->runs,
                         .outputs = (const char *const *)typed->outputs,
                         .lock_path = common->lock,
                         .jobs = (unsigned)common->jobs,
                         .watcher = terminal_show_progress,
                         .argv = words_of(typed->argv)};
    /* A script starts its background jobs deaf to SIGINT, but may well send it to end a search. */
    (void)signal(SIGINT, SIG_DFL);
    interrupt_install();
    return options_read_time("--budget", typed->budget, &options->budget, error) &&
           read_tolerance(typed->tolerance, &options->tolerance, error);
}

bool options_parse_build(const Subcommand *command, const char *const *argv,
                         const GOptionEntry *entries, Typed *typed, Options *options,
                         GError **error) {
    if (!parse(command, argv, entries, NULL, typed, options, error))
        return false;
    options->bounds = (Bounds){POOLS[0]};
    options->objective = OBJECTIVES[METER_SIZE];
    return check_build(options, error);
}

bool options_parse(const Subcommand *command, const char *const *argv, Defaults defaults,
                   Typed *typed, Options *options, GError **error) {
    g_autofree char *pool_help =
        g_strdup_printf("See `hone list pools` (default: %s)", defaults.pool);
    g_autofree char *search_help =
        g_strdup_printf("See `hone list searches` (default: %s)", defaults.searches);
    const GOptionEntry entries[] = {
        TEXT_OPTION("for", 0, typed->objective, "What to minimise; see `hone list objectives`",
                    "OBJECTIVE"),
        TEXT_OPTION("probes", 0, typed->probes, "The most candidates to score", "N"),
        LIST_OPTION("search", typed->searches, search_help, "NAME[:KEY=N,...]"),
        TEXT_OPTION("pool", 0, typed->pool, pool_help, "NAME"),
        TEXT_OPTION("length", 0, typed->length,
                    "Steps in a sequence of the papers' kind (default: 10)", "N"),
        LIST_OPTION("constraint", typed->constraints,
                    "'A after B', 'A before B [with no D between]', or " NO_CONSTRAINT, "RULE"),
        TEXT_OPTION("seed", 0, typed->seed, "Of the search; with --probes, it decides the result",
                    "N"),
        CLUSTER_OPTIONS(typed->cluster),
        {}};
    uint64_t probes = 0;
    if (!parse(command, argv, entries, defaults.entries, typed, options, error) ||
        !read_bounds(typed, defaults, &options->bounds, error) ||
        !goals_read(typed, options, error) || !read_searches(typed, defaults.searches, error) ||
        !options_read_number("--probes", typed->probes, 1, G_MAXINT, &probes, error) ||
        !options_read_number("--seed", typed->seed, 0, G_MAXINT64, &options->seed, error))
        return false;
    options->probes = (long)probes;
    if (typed->common.operands && !defaults.takes_operands)
        return fail(error, ERROR_USAGE, "unexpected '%s'; the build command goes after `--`",
                    typed->common.operands[0]);
    return check_build(options, error) && cluster_read(&typed->cluster, &options->cluster, error);
}
