/* The commands that hone and its drivers run, and users do not. */
#include "cli/command.h"

#include "ir/module.h"
#include "recipe/handoff.h"
#include "recipe/replay.h"
#include "tune/offhand/offhand.h"
#include "tune/project/leftovers.h"
#include "tune/workers/protocol.h"
#include "tune/workers/serve.h"

static bool run_worker(const char *const *, GError **) {
    serve();
    return true;
}

static bool run_apply(const char *const *argv, GError **error) {
    enum { STEM = 1, MODE, LOCK, SOURCE, JOB };
    g_autoptr(Job) job = g_strv_length((GStrv)argv) > JOB ? job_parse(argv + JOB, ".") : NULL;
    if (!job)
        return fail(error, ERROR_USAGE, "only hone's drivers run this command");
    Handoff handoff = {job, argv[STEM], argv[MODE], argv[LOCK], argv[SOURCE]};
    bool is_offhand = word_matches(handoff.mode, MODE_QUICK " " MODE_INCREMENTAL);
    g_autofree char *remark = NULL;
    g_autoptr(Recipe) recipe = is_offhand ? offhand_choose(&handoff, &remark, error) : NULL;
    if (remark)
        (void)fprintf(stderr, HANDOFF_REMARK "%s\n", remark);
    handoff.recipe = recipe;
    return (recipe || !is_offhand) && replay_run(&handoff, error);
}

static bool run_flatten(const char *const *argv, GError **error) {
    while (*++argv)
        if (!module_file_flatten(*argv, error))
            return false;
    return true;
}

static bool run_sentry(const char *const *argv, GError **error) {
    if (argv[1])
        sentry_serve(argv[1]);
    return argv[1] || fail(error, ERROR_USAGE, "only hone runs this command");
}

const Subcommand command_sentry = {SENTRY_COMMAND, .run = run_sentry};
const Subcommand command_flatten = {FLATTEN_COMMAND, .run = run_flatten};
const Subcommand command_worker = {WORKER_COMMAND, .run = run_worker};
const Subcommand command_apply = {HANDOFF_COMMAND, .run = run_apply};
