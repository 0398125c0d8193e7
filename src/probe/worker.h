/* A long-lived child process that answers requests. Whatever goes wrong in it costs one request:
 * the next starts a new process. */
#pragma once

#include "support/error.h"
#include "support/hash.h"

enum { WORKER_SLOTS = 66 };

typedef struct {
    const char *const *argv; /* Borrowed. The program calls worker_serve. */
    size_t memory_cap;       /* Resident bytes. */
    /* For the caller to note what the process has loaded. Zeroed whenever it ends. */
    Hash loaded[WORKER_SLOTS];
    GPid process; /* 0 when there is none. */
    int socket;
} Worker;

/* Consumes a floating request. Fails if the handler does, or if the process crashes, takes more
 * than `timeout` seconds or outgrows its cap; and with ERROR_INTERRUPTED. */
GVariant *worker_call(Worker *worker, GVariant *request, double timeout, GError **error);

void worker_stop(Worker *worker);

/* Returns a floating answer, or NULL with an error. */
typedef GVariant *(*Handler)(GVariant *request, void *data, GError **error);

/* The child's side: answers on standard input until it closes. */
void worker_serve(Handler handler, void *data);
