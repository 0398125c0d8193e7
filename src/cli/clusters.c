/* Whoever knows the password can have the project's code, and can run commands on the workers. */
#include "cli/clusters.h"

enum { MOST_WORKERS = 4096, SHORTEST_PASSWORD = 16 };

void cluster_typed_clear(ClusterTyped *typed) {
    char *all[] = {typed->port, typed->workers, typed->password, typed->errand};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
}

static bool check_password(const char *path, GError **error) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, error) &&
           (strlen(text_skip_mark(g_strstrip(text))) >= SHORTEST_PASSWORD ||
            fail(error, ERROR_USAGE,
                 "the password in %s has fewer than %d characters; make one with `head -c 24 "
                 "/dev/urandom | base64`",
                 path, SHORTEST_PASSWORD));
}

bool cluster_read(ClusterTyped *typed, Cluster *cluster, GError **error) {
    *cluster = (Cluster){.errand = typed->errand};
    if (typed->errand || !(typed->port || typed->workers || typed->password))
        return true;
    if (!typed->port || !typed->workers || !typed->password)
        return fail(error, ERROR_USAGE, "--cluster, --workers and --password go together");
    uint64_t port = 0, workers = 0;
    if (!options_read_number("--cluster", typed->port, 1, G_MAXUINT16, &port, error) ||
        !options_read_number("--workers", typed->workers, 1, MOST_WORKERS, &workers, error) ||
        !check_password(typed->password, error))
        return false;
    g_autofree char *relative = typed->password;
    typed->password = path_resolve(NULL, relative);
    *cluster = (Cluster){(unsigned)port, (unsigned)workers, typed->password};
    g_autofree char *makeflow = g_find_program_in_path("makeflow");
    return makeflow || fail(error, ERROR_FAILED,
                            "--cluster needs makeflow on PATH; install conda-forge's ndcctools");
}
