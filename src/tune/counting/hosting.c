/* The user's own link command makes the host, so the real linker finds the libraries. */
#include "tune/counting/hosting.h"

#include "toolchain/arguments.h"
#include "toolchain/stages.h"

static const char HOST_HEADER[] = {
#embed "../../runtime/host.h"
    , 0};
static const char HOST_SOURCE[] = {
#embed "../../runtime/host.c"
    , 0};

/* Of anything but one program with its arguments and input, and of a name that the shell expands.
 */
static const char SHELL_SYNTAX[] = "|&;>()`\n";
static const char WORD_SYNTAX[] = "$\\\"'*?[~=<";

static const char *program_of(const Project *project, size_t *length) {
    const char *run = runner_lone_command(project->runner);
    run = run ? run + strspn(run, " \t") : "";
    *length = strcspn(run, " \t");
    return run;
}

const Link *hosting_find_link(const Project *project, GError **error) {
    size_t length;
    const char *run = program_of(project, &length);
    g_autofree char *name = g_strndup(run, length);
    g_autofree char *path = path_resolve(NULL, name);
    const Link *link =
        strchr(name, '/') && !strpbrk(name, WORD_SYNTAX) && !strpbrk(run, SHELL_SYNTAX)
            ? build_find_link(project->build, path)
            : NULL;
    if (!link)
        fail(error, ERROR_FAILED, "the run is not just one program of the build");
    return link;
}

/* The table hone_imports, in assembly, where a name needs no type. */
static void write_imports(GString *source, const Project *project, const Counted *codes) {
    g_autoptr(GTree) names = tree_of_names_new(NULL);
    for (unsigned number = 0; number < project->units->len; number++) {
        GBytes *code = codes[number].code;
        g_autoptr(Object) object =
            code ? object_parse(g_bytes_get_data(code, NULL), g_bytes_get_size(code), NULL) : NULL;
        for (unsigned i = 0; object && i < object->imports->len; i++)
            g_tree_insert(names, g_strdup(object->imports->pdata[i]), NULL);
    }
    g_tree_remove(names, "_GLOBAL_OFFSET_TABLE_");
    g_autoptr(GString) table = g_string_new(".data\n.balign 8\nhone_imports:\n");
    FOR_EACH_NODE (node, names) {
        g_autofree char *name = g_strescape(g_tree_node_key(node), NULL);
        g_string_append_printf(
            table, ".quad 1f, \"%s\"\n.pushsection .rodata\n1: .asciz \"%s\"\n.popsection\n", name,
            name);
    }
    g_autofree char *quoted = g_strescape(g_string_append(table, ".quad 0, 0\n.text\n")->str, NULL);
    g_string_append_printf(source, "__asm__(\"%s\");\n", quoted);
}

static bool run_quietly(const char *const *argv, const char *directory, GError **error) {
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    return stage_run(argv, directory, diagnostics, error);
}

static bool compile_host(const Project *project, const Counted *codes, const char *object,
                         GError **error) {
    const char *clang = CLANG_C;
    g_autofree char *header = g_build_filename(project->journal, "host.h", NULL);
    g_autofree char *path = g_build_filename(project->journal, "host.c", NULL);
    g_autoptr(GString) source = g_string_new(HOST_SOURCE);
    write_imports(source, project, codes);
    return g_file_set_contents(header, HOST_HEADER, -1, error) &&
           g_file_set_contents(path, source->str, -1, error) &&
           run_quietly(WORDS(clang, "-fPIC", "-c", path, "-o", object), NULL, error);
}

Hosting *hosting_new(const Project *project, const Link *link, const Counted *codes,
                     GError **error) {
    g_autofree char *object = g_build_filename(project->journal, "host.o", NULL);
    g_autofree char *stem = g_build_filename(project->journal, "linked-host", NULL);
    g_autoptr(Words) argv = words_new();
    words_add_all(argv, WORDS(words_of(link->argv)[0], object));
    words_add_all(argv, words_of(link->argv) + 1);
    arguments_divert(argv, stem);
    if (!compile_host(project, codes, object, error) ||
        !run_quietly(words_of(argv), link->directory, error))
        return NULL;
    size_t length;
    const char *run = program_of(project, &length);
    g_autofree char *quoted = g_shell_quote(stem);
    Hosting *hosting = g_new(Hosting, 1);
    *hosting =
        (Hosting){g_strconcat("exec ", quoted, ".o", run + length, NULL), g_strndup(run, length),
                  build_environment(project->build, PHASE_PLAIN, NULL)};
    return hosting;
}

void hosting_free(Hosting *hosting) {
    g_free(hosting->command);
    g_free(hosting->name);
    g_strfreev(hosting->environment);
    g_free(hosting);
}
