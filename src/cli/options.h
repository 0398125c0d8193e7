/* The options of the commands that run a build and search: `tune` and `study`. */
#pragma once

#include "cli/clusters.h"
#include "search/search.h"
#include "tune/project/project.h"

/* They are kept as typed, since Options borrow from them. */
typedef struct {
    Common common;
    char *objective, *pool, *length, *measure, *tolerance, *check, *database, *budget, *probes,
        *seed;
    GStrv searches, constraints, runs, validations, outputs, limits;
    ClusterTyped cluster;
    Words *search_names;
    Words *argv;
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

/* Likewise for a command that builds and runs but does not search. It takes operands. */
bool options_parse_build(const Subcommand *command, const char *const *argv,
                         const GOptionEntry *entries, Typed *typed, Options *options,
                         GError **error);

/* Leaves *seconds alone if `text` is NULL. */
bool options_read_time(const char *option, const char *text, double *seconds, GError **error);
