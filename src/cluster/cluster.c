/* One archive holds hone's executables and the jobs' common inputs, and a shell script unpacks it
 * and runs one errand. The workflow has a rule for each. TaskVine runs a lost job again. */
#include "cluster/cluster.h"

#include "support/interrupt.h"
#include "support/process.h"
#include "toolchain/drivers.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <unistd.h>

#define PARCEL "parcel.tar"
#define PROJECT "project.tar"
#define SCRIPT "job.sh"
#define WORKFLOW "workflow.json"
#define ANSWER ".answer"
#define DATABASE ".db"

enum { LARGEST_PROJECT_MIB = 1024 };

struct Shipment {
    const Cluster *cluster;
    Scratch *folder;
    bool has_project;
};

static char *path_in(const Shipment *shipment, const char *name) {
    return g_build_filename(shipment->folder, name, NULL);
}

Shipment *shipment_new(const Cluster *cluster, const char *scratch, GError **error) {
    g_autoptr(Shipment) shipment = g_new(Shipment, 1);
    *shipment = (Shipment){cluster, g_build_filename(scratch, "cluster", NULL)};
    g_autofree char *given = shipment_given(shipment, NULL);
    if (g_mkdir_with_parents(given, 0700) == 0)
        return g_steal_pointer(&shipment);
    fail(error, ERROR_FAILED, "cannot create %s: %s", given, g_strerror(errno));
    return NULL;
}

void shipment_free(Shipment *shipment) {
    scratch_free(shipment->folder);
    g_free(shipment);
}

char *shipment_given(const Shipment *shipment, const char *name) {
    return g_build_filename(shipment->folder, "given", name, NULL);
}

static bool run(const Command *command, GError **error) {
    g_auto(Outcome) outcome = {};
    return process_run(command, &outcome, error) &&
           (outcome.status == 0 || fail(error, ERROR_FAILED, "%s failed:\n%s", command->argv[0],
                                        g_strchomp(outcome.output)));
}

/* A limit on the size of files stops tar at once. The shell counts in blocks of 512 bytes. */
bool shipment_add_project(Shipment *shipment, const Words *left_out, GError **error) {
    g_autofree char *path = path_in(shipment, PROJECT), *here = realpath(".", NULL);
    g_autofree char *script =
        g_strdup_printf("ulimit -f %d; tar -cf \"$0\" --exclude-vcs --exclude=" STORE_FOLDER
                        " --anchored --no-wildcards \"$@\" .",
                        LARGEST_PROJECT_MIB << 11);
    g_autoptr(Words) argv = words_new(), hidden = words_new();
    words_add_all(argv, WORDS("sh", "-c", script, path));
    words_add_all(hidden, words_of(left_out));
    words_add(hidden, shipment->cluster->password);
    for (const char *const *file = words_of(hidden); *file; file++) {
        g_autofree char *way = path_relative(here, *file);
        g_ptr_array_add(argv, g_strconcat("--exclude=./", way, NULL));
    }
    shipment->has_project = run(&(Command){words_of(argv), .detached = true}, error);
    if (!shipment->has_project && file_size(path) >> 20 >= LARGEST_PROJECT_MIB)
        g_prefix_error(error, "jobs get a copy of this folder, which may hold at most %d MiB: ",
                       LARGEST_PROJECT_MIB);
    return shipment->has_project;
}

static bool pack(const Shipment *shipment, GError **error) {
    g_autofree char *executables = path_of_executables();
    g_autoptr(Words) argv = words_new();
    words_add_all(
        argv, WORDS("tar", "-cf", PARCEL, "given", "-C", executables, "hone", RESIDENT_LIBRARY));
    for (const Driver *driver = DRIVERS; driver->name; driver++)
        words_add(argv, driver->name);
    return run(&(Command){words_of(argv), shipment->folder, .detached = true}, error);
}

static void write_quoted(GString *text, const char *const *words, const char *end) {
    for (; *words && g_strcmp0(*words, end) != 0; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(text, " %s", quoted);
    }
}

/* The last setting of an option counts. */
static bool write_script(const Shipment *shipment, const char *const *argv,
                         const char *const *options, GError **error) {
    g_autoptr(GString) text = g_string_new("set -e\nexec 2>&1\ntar -xf " PARCEL "\nmkdir work\n");
    if (shipment->has_project)
        g_string_append(text, "tar -xf " PROJECT " -C work\n");
    write_quoted(g_string_append(text, "cd work\n../hone"), argv, "--");
    write_quoted(text, options, NULL);
    g_string_append(text, " --" ERRAND_OPTION "=\"../$1\" --lock=hone.lock --jobs=\"$CORES\"");
    while (*argv && !g_str_equal(*argv, "--"))
        argv++;
    write_quoted(text, argv, NULL);
    g_string_append(text, "\nmv " STORE_FOLDER "/" STORE_DATABASE " \"../$1" DATABASE "\"\n");
    g_autofree char *path = path_in(shipment, SCRIPT);
    return g_file_set_contents(path, text->str, -1, error);
}

static bool save(const json_t *value, const char *path, GError **error) {
    return json_dump_file(value, path, JSON_ENCODE_ANY) == 0 ||
           fail(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
}

static char *name_errand(size_t index, const char *suffix) {
    return g_strdup_printf("errand-%zu%s", index, suffix);
}

static bool write_workflow(const Shipment *shipment, const json_t *errands, GError **error) {
    json_auto_t *rules = json_array();
    for (size_t i = 0; i < json_array_size(errands); i++) {
        g_autofree char *name = name_errand(i, ""), *path = path_in(shipment, name);
        json_auto_t *letter =
            json_pack("{ss sO}", "llvm", HONE_LLVM_VERSION, "errand", json_array_get(errands, i));
        if (!save(letter, path, error))
            return false;
        json_array_append_new(rules, json_pack("{ss+ s[sss s*] s[s+ s+]}", "command",
                                               "sh " SCRIPT " ", name, "inputs", SCRIPT, PARCEL,
                                               name, shipment->has_project ? PROJECT : NULL,
                                               "outputs", name, ANSWER, name, DATABASE));
    }
    json_auto_t *workflow = json_pack("{sO}", "rules", rules);
    g_autofree char *path = path_in(shipment, WORKFLOW);
    return save(workflow, path, error);
}

/* Variables could give the run a name, under which it would be announced to a public catalogue.
 * Makeflow's status does not tell of failed jobs, so the answers must. */
static bool run_makeflow(const Shipment *shipment, double deadline, Outcome *outcome,
                         GError **error) {
    g_autofree char *port = g_strdup_printf("--port=%u", shipment->cluster->port);
    g_autofree char *password = g_strconcat("--password=", shipment->cluster->password, NULL);
    g_autofree char *most = g_strdup_printf("--max-remote=%u", shipment->cluster->workers);
    g_autofree char *path = g_strconcat("PATH=", g_getenv("PATH"), NULL);
    Command command = {WORDS("makeflow", "--batch-type=vine", "--json", port, password, most,
                             "--retry-count=2", WORKFLOW),
                       shipment->folder, WORDS(path), true,
                       deadline < G_MAXDOUBLE ? MAX(deadline - clock_now(), DBL_MIN) : 0};
    g_autoptr(GError) failure = NULL;
    if (process_run(&command, outcome, &failure) || interrupt_pending())
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* By hone's own last message, if there is one. */
static void complain(const Outcome *outcome, GError **error) {
    const char *ours = g_strrstr(outcome->output, "\nhone: ");
    const char *end = ours ? strstr(ours, "\njob ") : NULL;
    g_autofree char *said = end ? g_strndup(ours, (size_t)(end - ours)) : g_strdup(outcome->output);
    fail(error, ERROR_FAILED, "a job of the cluster failed:\n%s", g_strstrip(said));
}

/* A store that was cut short on its way is no store. */
static json_t *take_answer(const Shipment *shipment, size_t index, Store *store, GError **error) {
    g_autofree char *name = name_errand(index, ""), *stem = path_in(shipment, name);
    g_autofree char *answer = g_strconcat(stem, ANSWER, NULL);
    g_autofree char *database = g_strconcat(stem, DATABASE, NULL);
    json_t *value = json_load_file(answer, JSON_DECODE_ANY, NULL);
    if (value && file_size(database))
        store_merge(store, database, error);
    return value ? value : json_null();
}

json_t *shipment_send(Shipment *shipment, const char *const *argv, const char *const *options,
                      const json_t *errands, double deadline, Store *store, GError **error) {
    g_auto(Outcome) outcome = {};
    if (!pack(shipment, error) || !write_script(shipment, argv, options, error) ||
        !write_workflow(shipment, errands, error) ||
        !run_makeflow(shipment, deadline, &outcome, error))
        return NULL;
    bool was_cut = interrupt_pending() || clock_now() >= deadline;
    json_auto_t *answers = json_array();
    for (size_t i = 0; i < json_array_size(errands); i++) {
        g_autoptr(GError) failure = NULL;
        json_array_append_new(answers, take_answer(shipment, i, store, &failure));
        if (!was_cut && json_is_null(json_array_get(answers, i)))
            complain(&outcome, &failure);
        if (failure && !was_cut) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    return json_incref(answers);
}

const char *cluster_activity(const Cluster *cluster) {
    g_autofree char *text = g_strdup_printf("running jobs for workers on port %u", cluster->port);
    return g_intern_string(text);
}

json_t *cluster_read_errand(const Cluster *cluster, GError **error) {
    json_error_t problem;
    json_auto_t *letter = json_load_file(cluster->errand, 0, &problem);
    unsigned version[3];
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    g_autofree char *ours = g_strdup_printf("%u.%u.%u", version[0], version[1], version[2]);
    if (!letter)
        fail(error, ERROR_FAILED, "%s", problem.text);
    else if (g_strcmp0(json_get_text(letter, "llvm"), ours) != 0)
        fail(error, ERROR_FAILED, "this worker has LLVM %s, and the job needs %s", ours,
             json_get_text(letter, "llvm"));
    else
        return json_incref(json_object_get(letter, "errand"));
    return NULL;
}

bool cluster_write_answer(const Cluster *cluster, const json_t *answer, GError **error) {
    g_autofree char *path = g_strconcat(cluster->errand, ANSWER, NULL);
    return save(answer, path, error);
}
