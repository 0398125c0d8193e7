/* `hone tune`: its options. */
#include "cli/command.h"

#include "cli/summary.h"
#include "cli/terminal.h"
#include "support/interrupt.h"

#include <signal.h>

static const struct {
    const char *suffix;
    double seconds;
} TIME_UNITS[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};

static const double LONGEST_BUDGET = 1000 * 3600.0;

/* The options as typed. */
typedef struct {
    char *objective, *pool, *search, *check, *database, *budget, *probes, *seed;
} Typed;

static void typed_clear(Typed *typed) {
    char *all[] = {typed->objective, typed->pool,   typed->search, typed->check,
                   typed->database,  typed->budget, typed->probes, typed->seed};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

static bool read_budget(const char *text, double *seconds, GError **error) {
    if (!text)
        return true;
    char *suffix;
    double number = g_ascii_strtod(text, &suffix);
    for (size_t i = 0; i < G_N_ELEMENTS(TIME_UNITS); i++)
        if (g_str_equal(suffix, TIME_UNITS[i].suffix))
            *seconds = number * TIME_UNITS[i].seconds;
    return (*seconds > 0 && *seconds <= LONGEST_BUDGET) ||
           fail(error, ERROR_USAGE, "--budget '%s' is not a time like 90s, 10m or 2h, up to 1000h",
                text);
}

static bool read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                        uint64_t *number, GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           fail(error, ERROR_USAGE, "%s '%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                option, text, least, most);
}

static bool read_names(const Typed *typed, TuneOptions *options, GError **error) {
    if (!typed->objective)
        return fail(error, ERROR_USAGE, "say what to tune for, as in `--for size`");
    if (!(options->objective = objective_find(typed->objective)))
        return fail(error, ERROR_USAGE, "unknown objective '%s'; see `hone list objectives`",
                    typed->objective);
    while (typed->pool && !g_str_equal(options->pool->name, typed->pool))
        if (!(++options->pool)->name)
            return fail(error, ERROR_USAGE, "unknown pool '%s'; see `hone list pools`",
                        typed->pool);
    const Method *const *method = METHODS;
    while (typed->search && !g_str_equal((*method)->name, typed->search))
        if (!*++method)
            return fail(error, ERROR_USAGE, "unknown search '%s'; see `hone list searches`",
                        typed->search);
    options->method = *method;
    return true;
}

static bool check_combination(const Common *common, const TuneOptions *options, GError **error) {
    if (common->operands)
        return fail(error, ERROR_USAGE, "unexpected '%s'; the build command goes after `--`",
                    common->operands[0]);
    if (!options->command == !options->database)
        return fail(error, ERROR_USAGE,
                    "give either a build command, as in `-- make`, or -p with a build folder");
    if (options->pool->highest > TIER_TRUSTED && !options->check)
        return fail(error, ERROR_USAGE, "pool '%s' can miscompile, so it requires --check",
                    options->pool->name);
    return true;
}

#define TEXT(name, letter, field, help, value)                                                     \
    {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)&(field), help, value}

static bool run(const char *const *argv, GError **error) {
    g_auto(Typed) typed = {0};
    const GOptionEntry entries[] = {
        TEXT("for", 0, typed.objective, "What to minimise; see `hone list objectives`",
             "OBJECTIVE"),
        TEXT("check", 0, typed.check, "A shell command that the tuned build must pass", "CMD"),
        TEXT("build-path", 'p', typed.database, "Read DIR/compile_commands.json; run no build",
             "DIR"),
        TEXT("budget", 0, typed.budget, "Wall time for everything: 90s, 10m, 2h", "TIME"),
        TEXT("probes", 0, typed.probes, "The most candidates to score", "N"),
        TEXT("search", 0, typed.search, "See `hone list searches` (default: auto)", "NAME"),
        TEXT("pool", 0, typed.pool, "See `hone list pools` (default: default)", "NAME"),
        TEXT("seed", 0, typed.seed, "With --probes, the same seed gives the same lock", "N"),
        {0}};
    g_auto(Common) common = {0};
    if (!command_parse(&command_tune, argv, entries, &common, error))
        return false;
    TuneOptions options = {.command = common.rest && *common.rest ? common.rest : NULL,
                           .database = typed.database,
                           .check = typed.check,
                           .pool = POOLS,
                           .lock_path = common.lock,
                           .jobs = (unsigned)common.jobs,
                           .watcher = terminal_show_progress};
    uint64_t probes = 0;
    if (!read_names(&typed, &options, error) ||
        !read_budget(typed.budget, &options.budget, error) ||
        !read_number("--probes", typed.probes, 1, G_MAXINT, &probes, error) ||
        !read_number("--seed", typed.seed, 0, G_MAXINT64, &options.seed, error) ||
        !check_combination(&common, &options, error))
        return false;
    options.probes = (long)probes;

    /* A script starts its background jobs deaf to SIGINT, but may well send it to end a search. */
    (void)signal(SIGINT, SIG_DFL);
    interrupt_install();
    g_autoptr(TuneResult) result = tune(&options, error);
    terminal_clear_progress();
    if (result)
        (common.json ? summary_print_json : summary_print)(&options, result);
    return result != NULL;
}

const Subcommand command_tune = {
    "tune", "-- BUILD COMMAND", "Search, check, write the lock, and leave the tuned build in place",
    run};
