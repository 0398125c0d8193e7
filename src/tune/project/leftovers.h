/* What a build under hone makes may be a candidate's, and make would take it for up to date. So it
 * is removed if hone dies: at once by a sentry process, or else by the next run. */
#pragma once

#include "support/error.h"
#include "support/words.h"

#define SENTRY_COMMAND "sentry"

typedef struct Sentry Sentry;

/* Watches over the files that drivers list in the journal, and over the commands that we run. */
Sentry *sentry_post(const char *journal, GError **error);
void sentry_dismiss(Sentry *sentry);

/* The sentry's side. */
void sentry_serve(const char *journal);

/* For the journal of an earlier run in the project at `root`. */
void leftovers_remove(const char *journal, const char *root);

/* An output, and for an object the .lo file by which libtool's make rules would know it. */
Words *output_with_stand_in(const char *path);

void output_remove(const char *path);

/* A store may be old or have been copied, so what it names must still look like a compiler's. */
bool output_is_genuine(const char *path, bool is_inside);
