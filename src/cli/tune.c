/* `hone tune`. */
#include "cli/options.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "tune/hunt/remote.h"

static bool run(const char *const *argv, GError **error) {
    g_auto(Typed) typed = {};
    g_autofree char *model = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("check", 0, typed.check, "A shell command that the tuned build must pass",
                    "CMD"),
        LIST_OPTION("validate", typed.validations,
                    "Like --run, but used only to measure the result", "CMD"),
        LIST_OPTION("limit", typed.limits, "The most of an objective: size=64KiB, speed=105%",
                    "OBJECTIVE=MOST"),
        TEXT_OPTION("measure", 0, typed.measure,
                    "A shell command that prints the score, for `command`", "CMD"),
        TEXT_OPTION("model", 0, model,
                    "One from `hone learn`, or " MODEL_NONE " (default: hone's own)", "FILE"),
        {}};
    Options options;
    if (!options_parse(&command_tune, argv,
                       (Defaults){entries, POOLS->name, METHODS[0]->name, true}, &typed, &options,
                       error))
        return false;
    if (typed.methods->len > 1)
        return fail(error, ERROR_USAGE,
                    "tuning takes one search; `hone study compare` takes several");
    if (options.bounds.pool.highest > TIER_TRUSTED && !options.check)
        return fail(error, ERROR_USAGE, "pool '%s' can miscompile, so it requires --check",
                    options.bounds.pool.name);
    if (options.cluster.port && !(options.is_unitwise && options.bounds.is_for_size))
        return fail(error, ERROR_USAGE, "a cluster tunes for size alone, with no --limit");
    g_autoptr(Knowledge) knowledge = knowledge_load(model, NULL, error);
    if (!(options.knowledge = knowledge))
        return false;
    const Method *method = (const Method *)typed.methods->data;
    if (options.cluster.errand)
        return remote_serve(&options, method, error);
    g_autoptr(TuneResult) result = tune(&options, method, error);
    terminal_clear_progress();
    if (!result)
        return false;
    json_auto_t *summary = summary_describe(&options, method, result);
    result_keep(options.lock_path, "tune", summary);
    if (typed.common.json)
        json_print(json_incref(summary));
    else
        summary_print(&options, result);
    return true;
}

const Subcommand command_tune = {
    "tune", "-- BUILD COMMAND", "Search, check, write the lock, and leave the tuned build in place",
    run};
