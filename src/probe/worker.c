/* A message is a length and a serialised GVariant, on a socket pair. While the parent waits for an
 * answer it watches the clock and the child's memory. */
#include "probe/worker.h"

#include "support/interrupt.h"
#include "support/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MILLISECONDS = 50 };

static bool send_message(int socket, GVariant *message) {
    g_autoptr(GVariant) boxed = g_variant_ref_sink(g_variant_new_variant(message));
    size_t size = g_variant_get_size(boxed);
    struct iovec parts[] = {{&size, sizeof size}, {(void *)g_variant_get_data(boxed), size}};
    struct msghdr header = {.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)};
    return sendmsg(socket, &header, MSG_NOSIGNAL) == (ssize_t)(sizeof size + size);
}

static bool receive_all(int socket, void *into, size_t size) {
    return recv(socket, into, size, MSG_WAITALL) == (ssize_t)size;
}

static GVariant *receive_message(int socket) {
    size_t size;
    if (!receive_all(socket, &size, sizeof size))
        return NULL;
    void *data = g_malloc(size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    if (!receive_all(socket, data, size))
        return NULL;
    g_autoptr(GVariant) boxed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARIANT, bytes, true));
    return g_variant_get_variant(boxed);
}

void worker_serve(Handler handler, void *data) {
    for (;;) {
        g_autoptr(GVariant) request = receive_message(STDIN_FILENO);
        if (!request)
            return;
        g_autoptr(GError) error = NULL;
        GVariant *answer = handler(request, data, &error);
        if (!send_message(
                STDIN_FILENO,
                g_variant_new("(bv)", answer != NULL,
                              answer ? answer : g_variant_new_bytestring(error->message))))
            return;
    }
}

static bool start(Worker *worker, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, ERROR_FAILED, "cannot start a worker: %s", g_strerror(errno));
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, worker->argv, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
        process_detach, NULL, ends[1], -1, -1, NULL, NULL, 0, &worker->process, NULL, NULL, NULL,
        error);
    close(ends[1]);
    worker->socket = ends[0];
    if (!started)
        close(ends[0]);
    return started;
}

void worker_stop(Worker *worker) {
    if (!worker->process)
        return;
    close(worker->socket);
    kill(worker->process, SIGKILL);
    waitpid(worker->process, NULL, 0);
    *worker = (Worker){.argv = worker->argv, .memory_cap = worker->memory_cap};
}

static size_t resident_bytes(GPid process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", process);
    g_autofree char *pages = NULL;
    const char *resident =
        g_file_get_contents(path, &pages, NULL, NULL) ? strchr(pages, ' ') : NULL;
    return resident ? g_ascii_strtoull(resident, NULL, 10) * (size_t)getpagesize() : 0;
}

static bool await_answer(const Worker *worker, double timeout, GError **error) {
    double deadline = clock_now() + timeout;
    struct pollfd ready = {.fd = worker->socket, .events = POLLIN};
    while (poll(&ready, 1, WATCH_MILLISECONDS) <= 0) {
        if (interrupt_pending())
            return fail(error, ERROR_INTERRUPTED, "interrupted");
        if (clock_now() > deadline)
            return fail(error, ERROR_TIMEOUT, "the worker took more than %.1f s", timeout);
        if (resident_bytes(worker->process) > worker->memory_cap)
            return fail(error, ERROR_WORKER, "the worker outgrew %zu MiB",
                        worker->memory_cap >> 20);
    }
    return true;
}

static GVariant *exchange(Worker *worker, GVariant *request, double timeout, GError **error) {
    if (send_message(worker->socket, request) && !await_answer(worker, timeout, error))
        return NULL;
    GVariant *reply = receive_message(worker->socket);
    if (!reply)
        fail(error, ERROR_WORKER, "the worker crashed");
    return reply;
}

GVariant *worker_call(Worker *worker, GVariant *request, double timeout, GError **error) {
    g_autoptr(GVariant) owned = g_variant_ref_sink(request);
    if (!worker->process && !start(worker, error))
        return NULL;
    g_autoptr(GVariant) reply = exchange(worker, owned, timeout, error);
    if (!reply) {
        worker_stop(worker);
        return NULL;
    }
    gboolean succeeded;
    g_autoptr(GVariant) answer = NULL;
    g_variant_get(reply, "(bv)", &succeeded, &answer);
    if (succeeded)
        return g_steal_pointer(&answer);
    fail(error, ERROR_FAILED, "%s", g_variant_get_bytestring(answer));
    return NULL;
}
