/* A run under QEMU is followed through its log. Any other has its instructions counted by the
 * processor if that can, and by Valgrind if not. */
#include "tune/program/tracing.h"

#include "objective/answers.h"
#include "objective/trace.h"
#include "support/events.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static const double EMULATOR_SLOWDOWN = 1000;
static const double VALGRIND_SLOWDOWN = 100;

static void *follow(void *log) {
    Trace trace = trace_read(log);
    return g_memdup2(&trace, sizeof trace);
}

/* The log can be of any length, so it goes through a pipe. */
static bool run_in_emulator(const Meters *meters, Trace *trace, GError **error) {
    g_autofree char *path = g_build_filename(meters->workshop->project->journal, "trace", NULL);
    unlink(path);
    int writer = mkfifo(path, S_IRUSR | S_IWUSR) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
    FILE *log = writer >= 0 ? fopen(path, "re") : NULL;
    if (!log)
        return fail(error, ERROR_FAILED, "cannot make the pipe %s: %s", path, g_strerror(errno));
    GThread *reader = g_thread_new("trace", follow, log);
    g_autofree char *setting = g_strconcat(TRACE_VARIABLE "=", path, NULL);
    bool done = runner_run(meters->runner,
                           (Occasion){.settings = WORDS(TRACE_SETTING, setting),
                                      .slowdown = EMULATOR_SLOWDOWN,
                                      .is_counted = true},
                           NULL, error);
    close(writer);
    g_autofree Trace *read = g_thread_join(reader);
    (void)fclose(log);
    *trace = *read;
    return done;
}

/* Each process leaves a file that ends with its count. */
static bool run_in_valgrind(const Meters *meters, double *instructions, GError **error) {
    g_autofree char *valgrind = g_find_program_in_path("valgrind");
    if (!valgrind)
        return fail(error, ERROR_FAILED,
                    "this machine has no counter of instructions; install the package valgrind");
    g_autoptr(Scratch) folder = scratch_new(error);
    g_autofree char *option =
        folder ? g_strconcat("--cachegrind-out-file=", folder, "/%p", NULL) : NULL;
    Occasion occasion = {.wrapper = WORDS(valgrind, "--tool=cachegrind", "--cache-sim=no",
                                          "--trace-children=yes", "--log-file=/dev/null", option),
                         .slowdown = VALGRIND_SLOWDOWN,
                         .is_counted = true};
    if (!folder || !runner_run(meters->runner, occasion, NULL, error)) {
        g_prefix_error(error, "under Valgrind, ");
        return false;
    }
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    *instructions = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_strrstr(text, "summary:"))
            *instructions += answer_number(g_strrstr(text, "summary:"));
    }
    return true;
}

bool tracing_run(Meters *meters, Values *known, GError **error) {
    Trace trace = {};
    if (meters->instructions <= BY_EMULATOR && !run_in_emulator(meters, &trace, error))
        return false;
    if (goal_has(&meters->workshop->project->options->goal, METER_BIT_FLIPS) &&
        (trace.instructions == 0 || trace.has_other_widths))
        return fail(
            error, ERROR_COMMAND, "%s",
            trace.has_other_widths
                ? "bit-flips needs instructions of 32 bits each, as on AArch64, on ARM without "
                  "Thumb, or on RISC-V without the C extension"
                : "bit-flips needs a run under QEMU, such as --run 'qemu-aarch64 ./program'");
    g_auto(Events) counter = events_open(EVENT_INSTRUCTIONS);
    if (meters->instructions == BY_UNKNOWN)
        meters->instructions = trace.instructions > 0 ? BY_EMULATOR
                               : counter >= 0         ? BY_COUNTER
                                                      : BY_VALGRIND;
    known->of[METER_BIT_FLIPS] = trace.bit_flips;
    double *instructions = &known->of[METER_INSTRUCTIONS];
    *instructions = trace.instructions;
    if (meters->instructions == BY_COUNTER) {
        if (!runner_run(meters->runner, (Occasion){.is_counted = true}, NULL, error))
            return false;
        *instructions = events_read(counter);
    }
    return (meters->instructions != BY_VALGRIND || run_in_valgrind(meters, instructions, error)) &&
           (*instructions > 0 || fail(error, ERROR_COMMAND, "no instructions were counted"));
}
