/* Runs the user's commands on the build in place, and holds them to what the baseline did: the exit
 * status, the standard output, and the files named with --output. */
#pragma once

#include "support/process.h"
#include "tune/project/build.h"

typedef struct {
    Build *build;
    const char *const *commands;
    const char *const *outputs; /* May be NULL. */
    double tolerance;           /* See answers_agree. */
    bool has_check; /* Then what the baseline does not repeat is left to the check; otherwise it is
                       an error. */
    bool is_timed;  /* Addresses vary from run to run, as they will in use. */
    bool needs_outputs; /* It is an error if no command writes one of them. */
} RunPlan;

typedef struct Runner Runner;

/* The baseline must be in place. Borrows all that the plan points to. */
Runner *runner_new(const RunPlan *plan, GError **error);
void runner_free(Runner *runner);

typedef struct {
    const char *phase;           /* NULL for PHASE_SUPPLY. */
    const char *const *settings; /* NAME=VALUE, for the environment; may be NULL. */
    const char *const *wrapper;  /* A program that runs the shell; may be NULL. */
    double slowdown;             /* That is to be expected, as a factor; 0 for none. */
    bool is_baseline;
    bool is_counted;   /* Addresses must be the same on every run. */
    bool is_unchecked; /* Only the exit status matters. */
} Occasion;

typedef struct {
    double seconds;
    double page_faults;
} Usage;

/* Runs every command. Fails with ERROR_COMMAND if one hangs or differs, unless it is the baseline.
 * `usage` may be NULL. */
bool runner_run(Runner *runner, Occasion occasion, Usage *usage, GError **error);

/* Of the baseline's commands together. */
double runner_seconds(const Runner *runner);

/* How long a run that is so much slower may take before it has hung. */
double runner_patience(const Runner *runner, double slowdown);

/* Changes with the commands and what they printed. */
Hash runner_key(const Runner *runner);

/* Whether all that the baseline gives is compared. */
bool runner_compares_all(const Runner *runner);

/* The command, if there is one alone and it has no files to compare; otherwise NULL. */
const char *runner_lone_command(const Runner *runner);

/* For a run of that by other means. Fails as runner_run does. */
bool runner_accepts(const Runner *runner, const Outcome *outcome, GError **error);
