/* The sentry reads process groups from a socket: each as it starts, negated as it ends, and 0 when
 * hone ends well. If the socket just closes, it kills those that are left, which would otherwise go
 * on writing objects, and then removes the files. */
#include "tune/project/leftovers.h"

#include "store/journal.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/object.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* For killed processes to finish a system call. */
enum { SETTLING_MICROSECONDS = 20000 };

struct Sentry {
    GPid process;
    int socket;
};

Words *output_with_stand_in(const char *path) {
    Words *files = words_new();
    words_add(files, path);
    if (g_str_has_suffix(path, ".o")) {
        g_autoptr(GString) stand_in = g_string_new_len(path, (gssize)strlen(path) - 1);
        g_string_replace(g_string_append(stand_in, "lo"), "/.libs/", "/", 0);
        g_autofree char *text = NULL;
        if (g_file_get_contents(stand_in->str, &text, NULL, NULL) &&
            strstr(text, "a libtool object file"))
            words_add(files, stand_in->str);
    }
    return files;
}

void output_remove(const char *path) {
    g_autoptr(Words) files = output_with_stand_in(path);
    for (const char *const *file = words_of(files); *file; file++)
        if (g_file_test(*file, G_FILE_TEST_IS_REGULAR))
            unlink(*file);
}

bool output_is_genuine(const char *path, bool is_inside) {
    g_autoptr(Object) object =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? object_read(path, NULL) : NULL;
    if (object)
        return object->relocatable || is_inside;
    g_autofree char *text = NULL;
    return g_str_has_suffix(path, ".s") && g_file_get_contents(path, &text, NULL, NULL) &&
           strstr(text, "\t.ident\t") && strstr(text, "lang version");
}

/* With `root` NULL the list is our own, and a file may be half written. */
void leftovers_remove(const char *journal, const char *root) {
    g_autoptr(Words) made = journal_list_made(journal);
    for (const char *const *path = words_of(made); *path; path++) {
        g_autofree char *resolved = path_resolve(NULL, *path);
        g_autofree char *way = root ? path_relative(root, resolved) : NULL;
        if (!root || output_is_genuine(*path, !g_str_has_prefix(way, "../")))
            output_remove(*path);
    }
}

static void leave_session(void *) {
    setsid();
}

Sentry *sentry_post(const char *journal, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        fail(error, ERROR_FAILED, "cannot start a process: %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *hone = path_of_hone();
    Sentry sentry = {.socket = ends[0]};
    bool is_posted = g_spawn_async_with_pipes_and_fds(
        NULL, WORDS(hone, SENTRY_COMMAND, journal), NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
        leave_session, NULL, ends[1], -1, -1, NULL, NULL, 0, &sentry.process, NULL, NULL, NULL,
        error);
    close(ends[1]);
    if (!is_posted)
        close(ends[0]);
    process_report_groups(is_posted ? sentry.socket : -1);
    return is_posted ? g_memdup2(&sentry, sizeof sentry) : NULL;
}

void sentry_dismiss(Sentry *sentry) {
    process_report_groups(-1);
    send(sentry->socket, &(pid_t){}, sizeof(pid_t), MSG_NOSIGNAL);
    close(sentry->socket);
    waitpid(sentry->process, NULL, 0);
    g_free(sentry);
}

static void kill_group(void *group, void *, void *) {
    kill(-GPOINTER_TO_INT(group), SIGKILL);
}

void sentry_serve(const char *journal) {
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (pid_t group; recv(STDIN_FILENO, &group, sizeof group, 0) == sizeof group;) {
        if (group == 0)
            return;
        if (group > 0)
            g_hash_table_add(groups, GINT_TO_POINTER(group));
        else
            g_hash_table_remove(groups, GINT_TO_POINTER(-group));
    }
    g_hash_table_foreach(groups, kill_group, NULL);
    leftovers_remove(journal, NULL);
    if (g_hash_table_size(groups)) {
        g_usleep(SETTLING_MICROSECONDS);
        leftovers_remove(journal, NULL);
    }
    journal_forget_made(journal);
}
