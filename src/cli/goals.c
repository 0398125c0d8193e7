/* Each option must have a use under the goal, so that none is silently ignored. */
#include "cli/goals.h"

static bool has_empty(GStrv texts) {
    return texts && g_strv_contains((const char *const *)texts, "");
}

static bool check_commands(const Typed *typed, const Goal *goal, GError **error) {
    bool takes_run = goal_needs_run(goal) || goal_has(goal, METER_COMMAND);
    if (has_empty(typed->runs) || (goal_needs_run(goal) && !typed->runs))
        return fail(error, ERROR_USAGE,
                    "objective '%s' requires --run with a command that runs the program",
                    typed->objective);
    if (typed->runs && !takes_run)
        return fail(error, ERROR_USAGE,
                    "objective '%s' needs no --run; --check tests a tuned build", typed->objective);
    if (goal_has(goal, METER_COMMAND) != (typed->measure && *typed->measure))
        return fail(
            error, ERROR_USAGE,
            "objective 'command' and --measure, with a command that prints a number, go together");
    if (has_empty(typed->validations) || (typed->validations && !goal_needs_run(goal)))
        return fail(
            error, ERROR_USAGE,
            "--validate takes a command like that of --run, for an objective that measures a run");
    return typed->runs || !(typed->outputs || typed->tolerance) ||
           fail(error, ERROR_USAGE, "--output and --tolerance are about the results of --run");
}

bool goals_read(const Typed *typed, Options *options, GError **error) {
    Goal *goal = &options->goal;
    if (!typed->objective)
        return fail(error, ERROR_USAGE, "say what to minimise, as in `--for size`");
    if (!goal_read(typed->objective, goal, error))
        return false;
    for (char **limit = typed->limits; limit && *limit; limit++)
        if (!goal_read_limit(*limit, goal, error))
            return false;
    for (Meter meter = 0;
         !options->objective && !options->bounds.pool.is_stock && meter < METER_STACK; meter++)
        options->objective = goal_has(goal, meter) ? OBJECTIVES[meter] : NULL;
    options->is_unitwise =
        options->objective && goal->meter_count == 1 && !typed->limits && !typed->validations;
    options->bounds.is_for_size = options->objective == OBJECTIVES[METER_SIZE];
    options->validations = (const char *const *)typed->validations;
    options->measure = typed->measure;
    return check_commands(typed, goal, error);
}
