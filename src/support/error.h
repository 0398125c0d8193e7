/* hone's error domain. Everything below cli/ and driver/ reports failure through a GError. */
#pragma once

#include <glib.h>

#define HONE_ERROR (hone_error_quark())

typedef enum {
    ERROR_FAILED,      /* The job could not be done; the message names the cause. */
    ERROR_USAGE,       /* The command line is wrong. */
    ERROR_LOCK,        /* A lock, a recipe or a model is malformed. */
    ERROR_INTERRUPTED, /* A signal asked us to stop. */
    ERROR_DIAGNOSTICS, /* Clang has something to say, which a plain compile must word. */
    ERROR_COMMAND,     /* The user's build or check failed. */
    ERROR_TIMEOUT,     /* A worker ran out of time. */
    ERROR_WORKER,      /* A worker crashed or outgrew its memory. */
    ERROR_BUSY,        /* Another hone holds the store. */
} ErrorCode;

GQuark hone_error_quark(void);

/* Sets *error and returns false, so that a failure is one statement. */
bool fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
