/* The drivers find the journal and the lock through the environment. */
#include "tune/project/build.h"

#include "recipe/lock.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/arguments.h"
#include "toolchain/compdb.h"
#include "toolchain/drivers.h"
#include "toolchain/object.h"
#include "toolchain/stages.h"
#include "tune/project/leftovers.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { SHOWN_LINES = 30 };

/* A later run of a command that takes this much longer than its first has hung. */
static const double PATIENCE_SECONDS = 30;
static const double PATIENCE_FACTOR = 10;

struct Build {
    BuildPlan plan;
    char *root;          /* The lock's folder. */
    GHashTable *outputs; /* A source to the Words of the files compiled from it. */
    GTree *images;       /* A path to its Link. */
    Words *written;      /* Outputs of the command under way, relative to `root`. */
    double first_build;  /* Seconds; 0 until it has run. */
    double first_check;
};

static void link_free(void *data) {
    Link *link = data;
    g_free(link->directory);
    g_ptr_array_unref(link->argv);
    g_free(link);
}

Build *build_new(const BuildPlan *plan) {
    Build *build = g_new(Build, 1);
    *build = (Build){
        *plan, g_path_get_dirname(plan->lock_path),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        tree_of_names_new(link_free), words_new()};
    return build;
}

void build_free(Build *build) {
    g_free(build->root);
    g_hash_table_unref(build->outputs);
    g_tree_unref(build->images);
    g_ptr_array_unref(build->written);
    g_free(build);
}

bool build_is_in_place(const Build *build) {
    return build->plan.command || build->plan.check;
}

double build_seconds(const Build *build) {
    return build->first_build + build->first_check;
}

double build_patience(const Build *build) {
    return PATIENCE_SECONDS + PATIENCE_FACTOR * build->first_check;
}

GStrv build_environment(const Build *build, const char *phase, const char *const *more) {
    g_autofree char *drivers = path_of_executables();
    g_autofree char *path = g_strjoin(":", drivers, g_getenv("PATH"), NULL);
    const char *const settings[][2] = {
        {"PATH", path},
        {LOCK_VARIABLE, phase || g_file_test(build->plan.lock_path, G_FILE_TEST_EXISTS)
                            ? build->plan.lock_path
                            : NULL},
        {JOURNAL_VARIABLE, build->plan.journal},
        {PHASE_VARIABLE, phase},
        {"CCACHE_DISABLE", "1"},
    };
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = settings[i][1]
                          ? g_environ_setenv(environment, settings[i][0], settings[i][1], true)
                          : g_environ_unsetenv(environment, settings[i][0]);
    for (const Driver *driver = DRIVERS; driver->name; driver++)
        environment = g_environ_setenv(environment, driver->variable, driver->name, true);
    g_autofree char *logging =
        g_strdup_printf("detect_leaks=0:log_path=\"%s/" SANITIZER_LOG "\"", build->plan.journal);
    for (const char *const *name = WORDS("ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS");
         phase && g_str_has_prefix(phase, PHASE_SANITIZE) && *name; name++)
        environment = g_environ_setenv(environment, *name, logging, true);
    for (; more && *more; more++) {
        g_auto(GStrv) parts = g_strsplit(*more, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

static void add_once(Words *words, const char *word) {
    if (!words_contain(words, word))
        words_add(words, word);
}

static void take_note(const Note *note, void *data) {
    Build *build = data;
    if (note->kind == NOTE_IMAGE) {
        Link link = {g_strdup(note->text), words_new()};
        words_add_all(link.argv, note->argv);
        g_tree_insert(build->images, g_strdup(note->path), g_memdup2(&link, sizeof link));
    }
    if (note->kind == NOTE_OUTPUT && build_is_in_place(build)) {
        if (!g_hash_table_contains(build->outputs, note->text))
            g_hash_table_insert(build->outputs, g_strdup(note->text), words_new());
        add_once(g_hash_table_lookup(build->outputs, note->text), note->path);
        g_ptr_array_add(build->written, path_relative(build->root, note->path));
    }
    build->plan.listener(note, build->plan.listener_data);
}

static const char *last_lines(const char *text) {
    const char *start = text + strlen(text);
    for (int lines = 0; start > text && (start[-1] != '\n' || ++lines < SHOWN_LINES);)
        start--;
    return start;
}

static bool run(const Command *command, const char *what, GError **error) {
    g_auto(Outcome) outcome = {};
    if (!process_run(command, &outcome, error))
        return false;
    if (outcome.status == 0)
        return true;
    g_autofree char *said = stage_drop_dump(outcome.output);
    return fail(error, ERROR_COMMAND, "%s exited with status %d%s%s", what, outcome.status,
                *said ? ":\n" : "", last_lines(said));
}

typedef struct {
    const Build *build;
    Command command;
    GError **errors;
} Compiling;

static void compile_entry(unsigned index, void *data) {
    const Compiling *compiling = data;
    const CompileCommand *entry = compiling->build->plan.database->pdata[index];
    g_autoptr(Words) argv = words_new();
    words_add(argv, entry->driver);
    words_add_all(argv, words_of(entry->arguments));
    if (!build_is_in_place(compiling->build)) {
        g_autofree char *aside =
            g_strdup_printf("%s/aside-%u", compiling->build->plan.journal, index);
        arguments_divert(argv, aside);
    }
    Command command = compiling->command;
    command.argv = words_of(argv);
    command.directory = entry->directory;
    run(&command, "a compile command", &compiling->errors[index]);
}

static bool run_database(const Build *build, const Command *command, GError **error) {
    unsigned count = build->plan.database->len;
    g_autofree GError **errors = g_new0(GError *, count);
    crew_run(build->plan.crew, count, compile_entry, &(Compiling){build, *command, errors});
    bool done = true;
    for (unsigned i = 0; i < count; i++) {
        if (errors[i] && done)
            g_propagate_error(error, g_error_copy(errors[i]));
        done &= !errors[i];
        g_clear_error(&errors[i]);
    }
    return done;
}

bool build_take_notes(Build *build, GError **error) {
    g_ptr_array_set_size(build->written, 0);
    journal_drain(build->plan.journal, take_note, build);
    return store_add_outputs(build->plan.store, build->written, error);
}

const Link *build_find_link(const Build *build, const char *image) {
    return g_tree_lookup(build->images, image);
}

/* Runs `argv`, or the database if that is NULL, and takes the drivers' notes. */
static bool run_phase(Build *build, const char *const *argv, const char *phase, double *first,
                      GError **error) {
    g_auto(GStrv) environment = build_environment(build, phase, NULL);
    Command command = {argv, NULL, (const char *const *)environment, true,
                       *first > 0 ? PATIENCE_SECONDS + PATIENCE_FACTOR * *first : 0};
    double start = clock_now();
    bool done = argv
                    ? run(&command, first == &build->first_check ? "the check" : "the build", error)
                    : run_database(build, &command, error);
    *first = *first > 0 ? *first : clock_now() - start;
    return build_take_notes(build, done ? error : NULL) && done;
}

bool build_run(Build *build, const char *phase, GError **error) {
    return run_phase(build, build->plan.command, phase, &build->first_build, error);
}

/* A driver takes the compiler as its first argument too. */
bool build_relink(Build *build, const char *image, const char *phase, GError **error) {
    const Link *link = build_find_link(build, image);
    g_autoptr(Words) argv = words_new();
    words_add(argv, DRIVERS->name);
    words_add_all(argv, words_of(link->argv));
    g_auto(GStrv) environment = build_environment(build, phase, NULL);
    bool done = run(&(Command){words_of(argv), link->directory, (const char *const *)environment,
                               true, PATIENCE_SECONDS + PATIENCE_FACTOR * build->first_build},
                    "the link", error);
    return build_take_notes(build, done ? error : NULL) && done;
}

static Hash hash_file(const Build *build, const char *output) {
    g_autofree char *path = path_resolve(build->root, output);
    return file_hash(path);
}

bool build_check(Build *build, const char *phase, GError **error) {
    if (!build->plan.check)
        return true;
    /* With a database, it is the check that links; its build tool may compile first. */
    g_autoptr(Words) objects = words_new();
    if (build->plan.database)
        words_add_all(objects, words_of(build->written));
    g_autofree Hash *before = g_new(Hash, objects->len);
    for (unsigned i = 0; i < objects->len; i++)
        before[i] = hash_file(build, objects->pdata[i]);
    if (!run_phase(build, WORDS("/bin/sh", "-c", build->plan.check), phase, &build->first_check,
                   error))
        return false;
    for (unsigned i = 0; i < objects->len; i++)
        if (hash_file(build, objects->pdata[i]) != before[i] &&
            !words_contain(build->written, objects->pdata[i]))
            return fail(error, ERROR_FAILED,
                        "the check compiled %s again without hone's drivers, so it would not test "
                        "the tuned code; configure the build with CC=hone-cc CXX=hone-c++",
                        words_of(objects)[i]);
    return true;
}

static void remove_outputs(void *, void *paths, void *) {
    for (const char *const *path = words_of(paths); *path; path++)
        output_remove(*path);
}

void build_forget_source(Build *build, const char *source) {
    Words *paths = g_hash_table_lookup(build->outputs, source);
    if (paths)
        remove_outputs(NULL, paths, NULL);
}

static Words *earlier_outputs(const Build *build) {
    g_autoptr(Words) stored =
        build_is_in_place(build) ? store_outputs(build->plan.store) : words_new();
    Words *files = words_new();
    for (const char *const *name = words_of(stored); *name; name++) {
        g_autofree char *path = path_resolve(build->root, *name);
        if (output_is_genuine(path, !g_str_has_prefix(*name, "../"))) {
            g_autoptr(Words) both = output_with_stand_in(path);
            words_add_all(files, words_of(both));
        }
    }
    return files;
}

static char *shelf_of(const Build *build, unsigned index) {
    return g_strdup_printf("%s/earlier-%u", build->plan.journal, index);
}

bool build_record(Build *build, GError **error) {
    g_autoptr(Words) earlier = earlier_outputs(build);
    for (unsigned i = 0; i < earlier->len; i++) {
        g_autofree char *shelf = shelf_of(build, i);
        /* A file on another file system cannot be moved, but can be compiled again. */
        if (rename(earlier->pdata[i], shelf) != 0)
            unlink(earlier->pdata[i]);
    }
    bool done = build_run(build, PHASE_RECORD, error);
    for (unsigned i = 0; i < earlier->len; i++) {
        g_autofree char *shelf = shelf_of(build, i);
        (void)renameat2(AT_FDCWD, shelf, AT_FDCWD, earlier->pdata[i], RENAME_NOREPLACE);
    }
    return done;
}

void build_forget_all(Build *build) {
    g_hash_table_foreach(build->outputs, remove_outputs, NULL);
}

void build_discard(Build *build) {
    build_forget_all(build);
    FOR_EACH_NODE (node, build->images)
        if (g_file_test(g_tree_node_key(node), G_FILE_TEST_IS_REGULAR))
            unlink(g_tree_node_key(node));
}

Words *build_list_made(const Build *build, const char *source) {
    Words *made = words_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, build->outputs);
    for (void *from, *paths; g_hash_table_iter_next(&iterator, &from, &paths);) {
        for (const char *const *path = words_of(paths);
             *path && (!source || g_str_equal(source, from)); path++) {
            g_autoptr(Words) both = output_with_stand_in(*path);
            for (const char *const *file = words_of(both); *file; file++)
                if (!g_str_has_prefix(*file, "/dev/"))
                    add_once(made, *file);
        }
    }
    FOR_EACH_NODE (node, build->images)
        if (!g_str_has_prefix(g_tree_node_key(node), "/dev/"))
            add_once(made, g_tree_node_key(node));
    return made;
}

GTree *build_measure_images(const Build *build) {
    GTree *sizes = tree_of_names_new(g_free);
    FOR_EACH_NODE (node, build->images) {
        const char *path = g_tree_node_key(node);
        g_autoptr(Object) image =
            g_file_test(path, G_FILE_TEST_IS_REGULAR) ? object_read(path, NULL) : NULL;
        if (image)
            g_tree_insert(sizes, g_strdup(path), g_memdup2(&image->size, sizeof image->size));
    }
    return sizes;
}
