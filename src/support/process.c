/* One way to run a child: read its pipe until it exits, watching the clock and for signals. */
#include "support/process.h"

#include "support/interrupt.h"

#include <glib-unix.h>
#include <poll.h>
#include <stdio.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { POLL_MILLISECONDS = 20, REAP_MICROSECONDS = 100, SIGNAL_STATUS = 128, MOST_HELD = 2 };

/* Seconds between SIGTERM, on which make deletes half-written targets, and SIGKILL. */
static const double GRACE = 2;

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double cpu_of(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

double clock_cpu(void) {
    return cpu_of(RUSAGE_SELF) + cpu_of(RUSAGE_CHILDREN);
}

void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->output, g_free);
}

void process_detach(void *) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void process_detach_to_measure(void *unused) {
    process_detach(unused);
    personality(ADDR_NO_RANDOMIZE);
}

static int listener = -1;

void process_report_groups(int socket) {
    listener = socket;
}

static void report(pid_t group) {
    if (listener >= 0)
        send(listener, &group, sizeof group, MSG_NOSIGNAL);
}

/* The child reports itself, since its parent could be killed before it did. */
static void detach_command(void *command) {
    (((const Command *)command)->keeps_addresses ? process_detach_to_measure
                                                 : process_detach)(NULL);
    report(getpid());
}

bool process_drain(int pipe, GString *output, int wait_milliseconds) {
    struct pollfd ready = {.fd = pipe, .events = POLLIN};
    if (poll(&ready, 1, wait_milliseconds) <= 0)
        return true;
    char buffer[1 << 16];
    ssize_t count = read(pipe, buffer, sizeof buffer);
    if (count > 0)
        g_string_append_len(output, buffer, count);
    return count != 0;
}

/* Waits for the child rather than for the pipe, which a daemon that it started may hold open. */
static Outcome await(const Command *command, GPid child, int pipe) {
    GString *output = g_string_new(NULL);
    double start = clock_now();
    struct rusage usage = {};
    GPid target = command->detached ? -child : child;
    double kill_at = command->timeout > 0 ? clock_now() + command->timeout : G_MAXDOUBLE;
    bool open = true;
    bool stopping = false;
    int status = W_EXITCODE(EXIT_FAILURE, 0);
    while (wait4(child, &status, WNOHANG, &usage) == 0) {
        if (open)
            open = process_drain(pipe, output, POLL_MILLISECONDS);
        else
            g_usleep(REAP_MICROSECONDS);
        if (interrupt_pending() && !stopping) {
            kill(target, SIGTERM);
            kill_at = clock_now() + GRACE;
            stopping = true;
        }
        if (clock_now() > kill_at || (command->most_output && output->len > command->most_output))
            kill(target, SIGKILL);
    }
    double seconds = clock_now() - start;
    if ((stopping && command->detached) || command->is_measured)
        kill(target, SIGKILL);
    if (command->detached)
        report(-child);
    process_drain(pipe, output, 0);
    size_t size = output->len;
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status),
                     g_string_free(output, false), size, seconds,
                     usage.ru_minflt + usage.ru_majflt};
}

static struct {
    struct stat file;
    Main *main;
} held[MOST_HELD];
static unsigned held_count;

void process_hold(const char *path, Main *main) {
    g_assert(held_count < MOST_HELD);
    if (stat(path, &held[held_count].file) == 0)
        held[held_count++].main = main;
}

static Main *find_held(const char *path) {
    struct stat file;
    bool exists = held_count > 0 && g_path_is_absolute(path) && stat(path, &file) == 0;
    for (unsigned i = 0; exists && i < held_count; i++)
        if (held[i].file.st_dev == file.st_dev && held[i].file.st_ino == file.st_ino)
            return held[i].main;
    return NULL;
}

/* Its child starts as one of `spawn` does. */
static bool fork_into(Main *main, const Command *command, const int *pipe, GPid *child,
                      GError **error) {
    if ((*child = fork()) != 0)
        return *child > 0 || fail(error, ERROR_FAILED, "cannot fork: %s", g_strerror(errno));
    held_count = 0;
    interrupt_uninstall();
    close(pipe[0]);
    if (command->detached) {
        detach_command((Command *)command);
        (void)freopen("/dev/null", "r", stdin);
        dup2(pipe[1], STDOUT_FILENO);
    }
    dup2(pipe[1], STDERR_FILENO);
    if (pipe[1] > STDERR_FILENO)
        close(pipe[1]);
    environ = command->environment ? (char **)command->environment : environ;
    exit(command->directory && chdir(command->directory) != 0
             ? EXIT_FAILURE
             : main((int)g_strv_length((GStrv)command->argv), g_strdupv((GStrv)command->argv)));
}

static bool spawn(const Command *command, const int *pipe, GPid *child, GError **error) {
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        G_SPAWN_CLOEXEC_PIPES | G_SPAWN_SEARCH_PATH_FROM_ENVP |
                        (command->detached ? G_SPAWN_DEFAULT : G_SPAWN_CHILD_INHERITS_STDIN) |
                        (command->is_measured ? G_SPAWN_STDERR_TO_DEV_NULL : G_SPAWN_DEFAULT);
    return g_spawn_async_with_pipes_and_fds(
        command->directory, command->argv, command->environment, flags,
        command->detached ? detach_command : NULL, (Command *)command, -1,
        command->detached ? pipe[1] : -1, command->is_measured ? -1 : pipe[1], NULL, NULL, 0, child,
        NULL, NULL, NULL, error);
}

bool process_run(const Command *command, Outcome *outcome, GError **error) {
    int pipe[2];
    if (interrupt_pending())
        return fail(error, ERROR_INTERRUPTED, "interrupted");
    if (!g_unix_open_pipe(pipe, FD_CLOEXEC, error))
        return false;
    GPid child;
    Main *main = find_held(command->argv[0]);
    bool started =
        main ? fork_into(main, command, pipe, &child, error) : spawn(command, pipe, &child, error);
    close(pipe[1]);
    if (started) {
        outcome_clear(outcome);
        *outcome = await(command, child, pipe[0]);
    }
    close(pipe[0]);
    return started && (!interrupt_pending() || fail(error, ERROR_INTERRUPTED, "interrupted"));
}
