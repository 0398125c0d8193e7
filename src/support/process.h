/* Runs a program to its end, keeps what it printed, and ends it if we are interrupted. */
#pragma once

#include "support/error.h"

typedef struct {
    const char *const *argv;
    const char *directory;          /* NULL: ours. */
    const char *const *environment; /* NULL: ours. */
    /* Detached from the terminal: its own process group, no input, and standard output captured
     * along with standard error. Otherwise only standard error is captured. */
    bool detached;
    double timeout; /* Seconds; 0 for none. */
    /* With `detached`: standard error is dropped, and what it leaves running is killed. */
    bool is_measured;
    bool keeps_addresses; /* With `detached`: they are the same on every run. */
    size_t most_output;   /* Bytes after which it is killed; 0 for no limit. */
} Command;

typedef struct {
    int status; /* The exit status, or 128 plus the signal that ended it. */
    char *output;
    size_t size; /* Of `output`, which may hold any bytes. */
    double seconds;
    long page_faults; /* Its own, and those of the children that it waited for. */
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Fails if the program cannot start, or with ERROR_INTERRUPTED. A program that fails is an outcome;
 * one that passes its timeout is killed. It inherits open descriptors, make's jobserver among them.
 */
bool process_run(const Command *command, Outcome *outcome, GError **error);

typedef int Main(int argc, char **argv);

/* This process holds the code of that program, has never run it, and has one thread. From now on
 * process_run forks and calls `main`, and so saves loading it. */
void process_hold(const char *path, Main *main);

/* From now on sends this socket the group of each detached command: a pid_t as it starts, and its
 * negation once it has ended. -1 ends that. */
void process_report_groups(int socket);

/* A GSpawnChildSetupFunc: the child leaves the terminal's process group and dies with its parent.
 */
void process_detach(void *unused);

/* The same, for a command that `keeps_addresses`. */
void process_detach_to_measure(void *unused);

/* Appends what the pipe holds, waiting so long for it. False once every writer has closed it. */
bool process_drain(int pipe, GString *output, int wait_milliseconds);

/* Seconds on a clock that never goes back. */
double clock_now(void);

/* Processor seconds used by this process and by all the children that it has waited for. */
double clock_cpu(void);
