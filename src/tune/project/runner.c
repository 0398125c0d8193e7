/* Output files may be anything of the user's, so they are never removed. They are dated in the past
 * instead, which shows whether a run wrote them. */
#include "tune/project/runner.h"

#include "objective/answers.h"
#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>

/* A run that takes this much longer, or prints this much more, than the first has gone astray. */
static const double PATIENCE_SECONDS = 3;
static const double PATIENCE_FACTOR = 10;
enum { SPARE_OUTPUT = 1 << 20, MOST_OUTPUT_MIB = 256, SHOWN_BYTES = 2000 };

/* The shell's statuses for a command that it could not run, or that a signal ended, start here. */
enum { FIRST_ABNORMAL_STATUS = 126 };

enum { LONG_AGO = 1 };

/* What one command gives. */
typedef struct {
    int status;
    GPtrArray
        *answers; /* GBytes: its standard output, then each file, or NULL if it is not compared. */
} Result;

struct Runner {
    RunPlan plan;
    unsigned count;
    Result *expected;
    size_t most_output;
    double seconds;
    bool compares_all;
};

static void bytes_free(void *bytes) {
    g_bytes_unref(bytes);
}

static void result_clear(Result *result) {
    g_clear_pointer(&result->answers, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

static Result result_of(const Outcome *outcome) {
    Result result = {outcome->status, g_ptr_array_new_with_free_func(bytes_free)};
    g_ptr_array_add(result.answers, g_bytes_new(outcome->output, outcome->size));
    return result;
}

static struct timespec exchange_date(const char *path, struct timespec date) {
    struct stat status = {};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, date}, 0);
    return status.st_mtim;
}

/* NULL if the run did not write it; it then gets its own date back. */
static GBytes *take_output(const char *path, struct timespec date) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (status.st_mtim.tv_sec != LONG_AGO)
        return status.st_size >> 20 < MOST_OUTPUT_MIB ? file_read(path, NULL) : NULL;
    exchange_date(path, date);
    return NULL;
}

static bool run_command(const Runner *runner, const char *text, Occasion occasion, Result *result,
                        Usage *usage, GError **error) {
    g_auto(GStrv) environment = build_environment(
        runner->plan.build, occasion.phase ? occasion.phase : PHASE_SUPPLY, occasion.settings);
    g_autoptr(Words) argv = words_new();
    if (occasion.wrapper)
        words_add_all(argv, occasion.wrapper);
    words_add_all(argv, WORDS("/bin/sh", "-c", text));
    bool is_first = runner->seconds == 0;
    Command command = {words_of(argv),
                       NULL,
                       (const char *const *)environment,
                       true,
                       is_first ? 0 : runner_patience(runner, occasion.slowdown),
                       .is_measured = true,
                       .keeps_addresses = occasion.is_counted || !runner->plan.is_timed,
                       .most_output = runner->most_output};
    const char *const *outputs = runner->plan.outputs;
    unsigned count = outputs ? g_strv_length((GStrv)outputs) : 0;
    g_autofree struct timespec *dates = g_new0(struct timespec, count + 1);
    for (unsigned i = 0; i < count; i++)
        dates[i] = exchange_date(outputs[i], (struct timespec){LONG_AGO});
    g_auto(Outcome) outcome = {};
    bool done = process_run(&command, &outcome, error);
    *result = result_of(&outcome);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(result->answers, take_output(outputs[i], dates[i]));
    usage->seconds += outcome.seconds;
    usage->page_faults += (double)outcome.page_faults;
    return done && build_take_notes(runner->plan.build, error);
}

static bool has_same_status(const Result *expected, const Result *found, GError **error) {
    return found->status == expected->status ||
           fail(error, ERROR_COMMAND, "the run exited with status %d, not %d", found->status,
                expected->status);
}

static bool has_same_answer(const Runner *runner, const Result *expected, const Result *found,
                            unsigned index, GError **error) {
    GBytes *ours = expected->answers->pdata[index], *theirs = found->answers->pdata[index];
    return !ours || (theirs && answers_agree(ours, theirs, runner->plan.tolerance)) ||
           (index == 0
                ? fail(error, ERROR_COMMAND, "the run's output differs")
                : fail(error, ERROR_COMMAND, "the run's file %s %s",
                       runner->plan.outputs[index - 1], theirs ? "differs" : "was not written"));
}

static bool compare(Runner *runner, const Result *expected, const Result *found, Occasion occasion,
                    GError **error) {
    if (!has_same_status(expected, found, error))
        return false;
    bool forgives = occasion.is_baseline && runner->plan.has_check;
    for (unsigned i = 0; !occasion.is_unchecked && i < expected->answers->len; i++) {
        if (has_same_answer(runner, expected, found, i, forgives ? NULL : error))
            continue;
        if (!forgives)
            return false;
        g_clear_pointer(&expected->answers->pdata[i], bytes_free);
        runner->compares_all = false;
    }
    return true;
}

bool runner_run(Runner *runner, Occasion occasion, Usage *usage, GError **error) {
    Usage total = {};
    for (unsigned i = 0; i < runner->count; i++) {
        g_auto(Result) found = {};
        g_autoptr(GError) difference = NULL;
        if (!run_command(runner, runner->plan.commands[i], occasion, &found, &total, error))
            return false;
        if (compare(runner, &runner->expected[i], &found, occasion, &difference))
            continue;
        if (!occasion.is_baseline)
            return fail(error, ERROR_COMMAND, "%s", difference->message);
        return fail(error, ERROR_FAILED, "the baseline does not repeat itself: %s.\n  %s",
                    difference->message,
                    found.status != runner->expected[i].status
                        ? "Candidates cannot be judged by a run that sometimes fails."
                        : "Does it print a time? Leave that out, or give --check with a command "
                          "that tests the tuned build.");
    }
    if (usage)
        *usage = total;
    return true;
}

/* Runs it again for its standard error, which is otherwise dropped. */
static bool explain_failure(const Runner *runner, unsigned index, GError **error) {
    g_auto(GStrv) environment = build_environment(runner->plan.build, PHASE_PLAIN, NULL);
    g_auto(Outcome) outcome = {};
    return process_run(&(Command){WORDS("/bin/sh", "-c", runner->plan.commands[index]), NULL,
                                  (const char *const *)environment, true,
                                  .most_output = runner->most_output},
                       &outcome, error) &&
           fail(error, ERROR_FAILED, "on the baseline, the run exited with status %d%s%s",
                runner->expected[index].status, outcome.size ? ":\n" : "",
                g_strchomp(outcome.output + outcome.size - MIN(outcome.size, SHOWN_BYTES)));
}

static bool check_outputs(const Runner *runner, GError **error) {
    for (unsigned file = 0;
         runner->plan.needs_outputs && runner->plan.outputs && runner->plan.outputs[file]; file++) {
        bool is_written = false;
        for (unsigned i = 0; i < runner->count; i++)
            is_written |= runner->expected[i].answers->pdata[file + 1] != NULL;
        if (!is_written)
            return fail(error, ERROR_FAILED,
                        "on the baseline, the run did not write --output %s as a file under %d MiB",
                        runner->plan.outputs[file], MOST_OUTPUT_MIB);
    }
    return true;
}

static bool run_first(Runner *runner, GError **error) {
    Usage usage = {};
    size_t longest = 0;
    for (unsigned i = 0; i < runner->count; i++) {
        if (!run_command(runner, runner->plan.commands[i], (Occasion){PHASE_PLAIN},
                         &runner->expected[i], &usage, error))
            return false;
        longest = MAX(longest, g_bytes_get_size(runner->expected[i].answers->pdata[0]));
        if (longest > runner->most_output)
            return fail(error, ERROR_FAILED,
                        "the run printed more than %d MiB; send that to a file", MOST_OUTPUT_MIB);
        if (runner->expected[i].status >= FIRST_ABNORMAL_STATUS)
            return explain_failure(runner, i, error);
    }
    runner->seconds = usage.seconds;
    runner->most_output = 2 * longest + SPARE_OUTPUT;
    return true;
}

Runner *runner_new(const RunPlan *plan, GError **error) {
    unsigned count = g_strv_length((GStrv)plan->commands);
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){*plan, count, g_new0(Result, count), (size_t)MOST_OUTPUT_MIB << 20,
                       .compares_all = true};
    Usage again = {};
    if (run_first(runner, error) && check_outputs(runner, error) &&
        runner_run(runner, (Occasion){PHASE_PLAIN, .is_baseline = true}, &again, error)) {
        runner->seconds = again.seconds;
        return runner;
    }
    runner_free(runner);
    return NULL;
}

void runner_free(Runner *runner) {
    for (unsigned i = 0; i < runner->count; i++)
        result_clear(&runner->expected[i]);
    g_free(runner->expected);
    g_free(runner);
}

double runner_seconds(const Runner *runner) {
    return runner->seconds;
}

double runner_patience(const Runner *runner, double slowdown) {
    return PATIENCE_SECONDS * (1 + log2(MAX(slowdown, 1))) +
           PATIENCE_FACTOR * MAX(slowdown, 1) * runner->seconds;
}

Hash runner_key(const Runner *runner) {
    Hash key = hash_bytes(0, &runner->plan.tolerance, sizeof runner->plan.tolerance);
    for (unsigned i = 0; i < runner->count; i++) {
        key = hash_text(key, runner->plan.commands[i]);
        for (unsigned j = 0; j < runner->expected[i].answers->len; j++) {
            GBytes *answer = runner->expected[i].answers->pdata[j];
            key = answer ? hash_bytes(key, g_bytes_get_data(answer, NULL), g_bytes_get_size(answer))
                         : hash_number(key, j);
        }
    }
    return key;
}

bool runner_compares_all(const Runner *runner) {
    return runner->compares_all;
}

const char *runner_lone_command(const Runner *runner) {
    return runner->count == 1 && !runner->plan.outputs ? runner->plan.commands[0] : NULL;
}

bool runner_accepts(const Runner *runner, const Outcome *outcome, GError **error) {
    g_auto(Result) found = result_of(outcome);
    return has_same_status(runner->expected, &found, error) &&
           has_same_answer(runner, runner->expected, &found, 0, error);
}
