/* Makes a host (runtime/host.c) for the program of the user's --run. */
#pragma once

#include "tune/project/project.h"

typedef struct {
    char *command; /* The user's, with the host in the program's place. */
    char *name;    /* The program, as the user named it. */
    GStrv environment;
} Hosting;

/* The link of the program. Fails unless the command is just one program of the build, with its
 * arguments and perhaps an input file. */
const Link *hosting_find_link(const Project *project, GError **error);

/* `codes` has each unit's object for the loader, or none. */
Hosting *hosting_new(const Project *project, const Link *link, const Counted *codes,
                     GError **error);
void hosting_free(Hosting *hosting);
