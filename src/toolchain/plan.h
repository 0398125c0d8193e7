/* The jobs that clang would run for a command line, as `clang -###` prints them. Starting from
 * these leaves every rule about names, defaults and argument order to clang itself. */
#pragma once

#include "support/error.h"
#include "support/words.h"

typedef struct {
    GPtrArray *jobs; /* Words: a program and its arguments, in the order to run them. */
    char *warnings;  /* What clang had to say about the command line. */
} Plan;

/* `clang` is the program to ask. The jobs' temporary files lie in `scratch`. Fails if clang refuses
 * the command line or would need a response file of its own to run it. */
Plan *plan_ask(const char *clang, const char *const *arguments, const char *scratch,
               GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
