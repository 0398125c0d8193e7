/* The user's build and check, run with hone's drivers, and what the drivers reported of them. */
#pragma once

#include "probe/crew.h"
#include "store/journal.h"
#include "store/store.h"

typedef struct {
    const char *const *command; /* NULL when there is a database. */
    const GPtrArray *database;  /* CompileCommands. */
    const char *check;          /* A shell command; may be NULL. */
    const char *lock_path;
    const char *journal;
    Store *store;
    Crew *crew;
    /* Told of each note. */
    void (*listener)(const Note *note, void *data);
    void *listener_data;
} BuildPlan;

typedef struct Build Build;

/* Borrows all that the plan points to. */
Build *build_new(const BuildPlan *plan);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* A database without a check is compiled aside, and the user's objects are left alone. */
bool build_is_in_place(const Build *build);

/* `phase` is one of journal.h's, or NULL to replay the lock. A command that fails, or takes far
 * longer than it first did, fails with ERROR_COMMAND and the end of its output. */
bool build_run(Build *build, const char *phase, GError **error);
bool build_check(Build *build, const char *phase, GError **error);

/* Runs again the command that linked one of the images. Fails likewise. */
bool build_relink(Build *build, const char *image, const char *phase, GError **error);

/* That of a command in a phase, with `more` as NAME=VALUE if that is not NULL. The caller frees it.
 */
GStrv build_environment(const Build *build, const char *phase, const char *const *more);

/* Takes the notes that the drivers left during some other command. */
bool build_take_notes(Build *build, GError **error);

/* A command that links a program. */
typedef struct {
    char *directory;
    Words *argv;
} Link;

/* NULL if no driver linked this file. */
const Link *build_find_link(const Build *build, const char *image);

/* The first build. What earlier runs compiled is moved out of its way, so that it is compiled
 * again, and whatever this build does not make again is put back. */
bool build_record(Build *build, GError **error);

/* How long the first build and the first check took. */
double build_seconds(const Build *build);

/* After which the check has hung. */
double build_patience(const Build *build);

/* make does not know the lock, so these remove compiled files to have them made again: those of
 * one source, or all that this run has recorded. */
void build_forget_source(Build *build, const char *source);
void build_forget_all(Build *build);

/* Removes linked files too, so that nothing unchecked is left looking like the result. */
void build_discard(Build *build);

/* The files compiled from a source, or from any if it is NULL, and those that were linked. */
Words *build_list_made(const Build *build, const char *source);

/* The linked files that exist, as a tree from path to size, a uint64_t. */
GTree *build_measure_images(const Build *build);
