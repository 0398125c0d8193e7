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
    command_learn, command_export, command_worker, command_apply, command_flatten;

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

/* Reads the lock into *lock, and returns an array that borrows the entries for the operands, or all
 * of them. Afterwards signals only ask the work to stop. */
GPtrArray *command_choose_entries(const Common *common, Lock **lock, GError **error);

/* Puts a result in the store for `hone report`. One that cannot be kept is still printed. */
void result_keep(const char *lock, const char *title, const json_t *result);

/* Prints the value and releases it. */
void json_print(json_t *value);
