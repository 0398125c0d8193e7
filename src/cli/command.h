/* The commands of `hone`, and the parsing that they share. */
#pragma once

#include "recipe/lock.h"
#include "support/json.h"

typedef struct {
    const char *name;
    const char *synopsis; /* What follows the name. */
    const char *summary;  /* NULL for one that only hone itself runs. */
    /* `argv` starts with the command's name. */
    bool (*run)(const char *const *argv, GError **error);
} Subcommand;

extern const Subcommand command_tune, command_study, command_explain, command_report, command_list,
    command_learn, command_export, command_isolate, command_sentry, command_worker, command_apply,
    command_flatten;

#define TEXT_OPTION(name, letter, field, help, value)                                              \
    {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)&(field), help, value}

/* One that may be repeated. */
#define LIST_OPTION(name, field, help, value)                                                      \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&(field), help, value}

/* The options of more than one command. */
typedef struct {
    char *lock; /* Resolved. */
    int jobs;
    gboolean json;
    GStrv operands;          /* Before any `--`. */
    const char *const *rest; /* After `--`, borrowed; NULL if there is none. */
} Common;

void common_clear(Common *common);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Common, common_clear)

/* Parses `entries` (may be NULL) and the common options. Fails with ERROR_USAGE; exits on --help.
 */
bool command_parse(const Subcommand *command, const char *const *argv, const GOptionEntry *entries,
                   Common *common, GError **error);

/* Leaves *number alone if `text` is NULL. */
bool options_read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                         uint64_t *number, GError **error);

/* Whether a new file can take this path, so that long work is not lost for a slip in it. With
 * `may_stream`, a device or a pipe will do too. */
bool command_check_output(const char *path, bool may_stream, GError **error);

/* Removes those for another LLVM, whose steps may be unknown here. Returns its version, or 0. */
unsigned command_drop_foreign_entries(Lock *lock);

/* Reads the lock into *lock, and returns an array that borrows the entries for the operands, or all
 * of them. Afterwards signals only ask the work to stop. */
GPtrArray *command_choose_entries(const Common *common, Lock **lock, GError **error);

/* Puts a result in the store for `hone report`. One that cannot be kept is still printed. */
void result_keep(const char *lock, const char *title, const json_t *result);

/* Prints the value and releases it. */
void json_print(json_t *value);
