/* A first look at a driver's command line: enough to hand most calls to clang without asking it
 * anything. What passes this look is decided from clang's own plan (plan.h). */
#pragma once

#include "support/words.h"

typedef struct {
    Words *forward;       /* For clang: the arguments as typed, without -fhone. */
    Words *sources;       /* As typed. */
    char *mode;           /* The last -fhone=MODE, or NULL. */
    char *output;         /* The value of -o, or NULL. */
    const char *handover; /* Why clang should get the call untouched, or NULL. */
    bool links;
    bool links_whole; /* Under -flto. */
    bool preprocesses;
    bool lists_dependencies;
} Arguments;

Arguments *arguments_parse(const char *const *typed);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

/* The file that a call which links will write. */
const char *arguments_image(const Arguments *arguments);

/* Edits a compile command (the program first) so that it writes only files named after `stem`. */
void arguments_divert(Words *command, const char *stem);
