/* The options of the commands that run a build and search: `tune` and `study`. */
#pragma once

#include "cli/command.h"
#include "search/search.h"
#include "tune/project.h"

#define TEXT_OPTION(name, letter, field, help, value)                                              \
    {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)&(field), help, value}

/* One that may be repeated. */
#define LIST_OPTION(name, field, help, value)                                                      \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&(field), help, value}

/* They are kept as typed, since Options borrow from them. */
typedef struct {
    Common common;
    char *objective, *pool, *length, *measure, *tolerance, *check, *database, *budget, *probes,
        *seed;
    GStrv searches, constraints, runs, validations, outputs, limits;
    Words *search_names;
    GArray *methods; /* Method: those of --search, in order. */
} Typed;

void typed_clear(Typed *typed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

typedef struct {
    const GOptionEntry *entries; /* The command's own; may be NULL. */
    const char *pool;
    const char *searches;
    bool is_constrained; /* By what steps declare. */
    bool takes_operands;
} Defaults;

/* Fails with ERROR_USAGE. Afterwards signals only ask the work to stop. */
bool options_parse(const Subcommand *command, const char *const *argv, Defaults defaults,
                   Typed *typed, Options *options, GError **error);

/* Leaves *number alone if `text` is NULL. */
bool options_read_number(const char *option, const char *text, uint64_t least, uint64_t most,
                         uint64_t *number, GError **error);
