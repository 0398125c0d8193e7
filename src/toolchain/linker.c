/* lld and GNU ld's LLVM plugin take the same options. Symbol resolution stays the linker's work. */
#include "toolchain/linker.h"

#include "support/files.h"
#include "toolchain/archive.h"
#include "toolchain/reasons.h"
#include "toolchain/stages.h"

/* Options about link-time optimisation, and those of them whose effect we keep. */
static const char LTO_OPTIONS[] =
    "-plugin-opt* --plugin-opt* -mllvm --lto-* --thinlto-* --save-temps* "
    "--opt-remarks-* --load-pass-plugin* --fat-lto-objects @*";
static const char KEPT_OPTIONS[] =
    "-plugin-opt=mcpu=* -plugin-opt=O1 -plugin-opt=O2 -plugin-opt=O3 -plugin-opt=thinlto "
    "-plugin-opt=jobs=* "
    "-plugin-opt=-function-sections* -plugin-opt=-data-sections* -plugin-opt=-debugger-tune=* "
    "-plugin-opt=-generate-arange-section -plugin-opt=-emulated-tls* -plugin-opt=cache-* "
    "--thinlto-cache-* "
    "--thinlto-jobs=*";

/* Options whose value is a file, but no input. */
static const char FILE_OPTIONS[] = "-o -T --script -Map -plugin -dynamic-linker -R --just-symbols";

/* A stretch of the command line that names bitcode. */
typedef struct {
    unsigned at;
    unsigned span;
    char *flattened; /* With the private copies of its bitcode. */
    char *native;    /* Without its bitcode; NULL if that leaves nothing. */
    Words *members;  /* NULL unless it is an archive. */
} Input;

static void input_clear(void *data) {
    Input *input = data;
    g_free(input->flattened);
    g_free(input->native);
    g_clear_pointer(&input->members, g_ptr_array_unref);
}

static const char *find_obstacle(const Linker *linker) {
    if (!linker->output || !(linker->is_lld || words_contain(linker->argv, "-plugin")))
        return REASON_LINKER;
    for (const char *const *word = words_of(linker->argv); *word; word++)
        if (word_matches(*word, "-r --relocatable -exclude-libs* --exclude-libs*") ||
            (word_matches(*word, LTO_OPTIONS) && !word_matches(*word, KEPT_OPTIONS)))
            return REASON_LINKER;
    return NULL;
}

Linker *linker_new(const Words *argv) {
    g_autofree char *name = g_path_get_basename(words_of(argv)[0]);
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){argv, .is_lld = strstr(name, "lld") != NULL,
                       .inputs = g_array_new(false, false, sizeof(Input)), .bitcode = words_new()};
    g_array_set_clear_func(linker->inputs, input_clear);
    for (const char *const *word = words_of(argv); *word; word++)
        linker->output = g_str_equal(*word, "-o") ? word[1] : linker->output;
    linker->handover = find_obstacle(linker);
    return linker;
}

void linker_free(Linker *linker) {
    g_array_unref(linker->inputs);
    g_ptr_array_unref(linker->bitcode);
    g_free(linker);
}

void linker_add_code_flags(const Linker *linker, Words *arguments) {
    if (linker->is_lld)
        words_add_all(arguments, WORDS("-ffunction-sections", "-fdata-sections"));
    if (words_contain(linker->argv, "-shared") || words_contain(linker->argv, "--shared"))
        words_add(arguments, "-fPIC");
    else
        words_add(arguments, words_contain(linker->argv, "-pie") ? "-fPIE" : "-fno-pic");
}

bool linker_run(const Linker *linker, const char *objects, GString *diagnostics, GError **error) {
    g_autoptr(Words) argv = words_new();
    words_add_all(argv, words_of(linker->argv));
    if (objects) {
        g_mkdir_with_parents(objects, 0777);
        g_ptr_array_add(argv, g_strconcat("-plugin-opt=obj-path=", objects, "/lto", NULL));
    }
    return stage_run(words_of(argv), NULL, diagnostics, error);
}

/* The value of a one-letter option, joined to it or next; or NULL. */
static const char *value_of(const char *const *word, const char *option) {
    if (!g_str_has_prefix(*word, option))
        return NULL;
    return (*word)[strlen(option)] ? *word + strlen(option) : word[1];
}

/* The archive that `-lNAME` finds, or NULL if it finds none or a shared library. */
static char *find_library(const Linker *linker, const char *name, bool is_static) {
    for (const char *const *word = words_of(linker->argv); *word; word++) {
        const char *folder = value_of(word, "-L");
        if (!folder)
            continue;
        g_autofree char *shared = g_strdup_printf("%s/lib%s.so", folder, name);
        g_autofree char *archive = *name == ':' ? g_build_filename(folder, name + 1, NULL)
                                                : g_strdup_printf("%s/lib%s.a", folder, name);
        if (!is_static && g_file_test(shared, G_FILE_TEST_EXISTS))
            return NULL;
        if (g_file_test(archive, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&archive);
    }
    return NULL;
}

/* Copies keep their names, which linker scripts may match. */
static bool gather_input(Linker *linker, Input *input, const char *path, const char *folder,
                         GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *own = g_strdup_printf("%s/%u", folder, input->at);
    g_autoptr(Words) members = words_new();
    if (!archive_unpack(path, own, members, error))
        return false;
    if (members->len == 0 && !file_is_bitcode(path))
        return true;
    input->flattened = g_strdup_printf("%s/flat/%s", own, name);
    g_autofree char *flat = g_path_get_dirname(input->flattened);
    g_mkdir_with_parents(flat, 0777);
    if (members->len == 0) {
        words_add(linker->bitcode, input->flattened);
        return file_copy(path, input->flattened, error);
    }
    g_autoptr(Words) natives = words_new();
    for (const char *const *member = words_of(members); *member; member++)
        words_add(file_is_bitcode(*member) ? linker->bitcode : natives, *member);
    input->members = g_steal_pointer(&members);
    if (natives->len)
        input->native = g_build_filename(own, name, NULL);
    return !input->native || archive_pack(input->native, natives, error);
}

bool linker_gather(Linker *linker, const char *folder, GError **error) {
    const char *const *words = words_of(linker->argv);
    bool is_static = false;
    for (unsigned at = 1, span; at < linker->argv->len; at += span) {
        is_static = word_matches(words[at], "-static -Bstatic") ||
                    (is_static && !g_str_equal(words[at], "-Bdynamic"));
        span = word_matches(words[at], "-l -L") || word_matches(words[at], FILE_OPTIONS) ? 2 : 1;
        const char *library = value_of(words + at, "-l");
        g_autofree char *path = library             ? find_library(linker, library, is_static)
                                : *words[at] == '-' ? NULL
                                                    : g_strdup(words[at]);
        Input input = {at, span};
        bool done = !path || gather_input(linker, &input, path, folder, error);
        if (input.flattened)
            g_array_append_val(linker->inputs, input);
        if (!done)
            return false;
    }
    return linker->inputs->len > 0 || fail(error, ERROR_FAILED, "no input of the link is bitcode");
}

/* With each input flattened, or else native and with `object` before the first. */
static Words *rewrite(const Linker *linker, const char *object, const char *output) {
    Words *argv = words_new();
    const char *const *words = words_of(linker->argv);
    const Input *first = (const Input *)linker->inputs->data;
    const Input *next = first;
    for (unsigned at = 0; at < linker->argv->len; at++) {
        if (next < first + linker->inputs->len && next->at == at) {
            if (object && next == first)
                words_add(argv, object);
            if (!object || next->native)
                words_add(argv, object ? next->native : next->flattened);
            at += next++->span - 1;
        } else if (object && word_matches(words[at], "-plugin -plugin-opt=*")) {
            at += g_str_equal(words[at], "-plugin");
        } else if (!g_str_equal(words[at], "-plugin-opt=thinlto")) {
            words_add(argv, words[at] == linker->output && output ? output : words[at]);
        }
    }
    return argv;
}

bool linker_merge(const Linker *linker, const char *module, GError **error) {
    for (unsigned i = 0; i < linker->inputs->len; i++) {
        const Input *input = &g_array_index(linker->inputs, Input, i);
        if (input->members && !archive_pack(input->flattened, input->members, error))
            return false;
    }
    g_autoptr(Words) argv = rewrite(linker, NULL, module);
    words_add_all(argv, WORDS("-plugin-opt=emit-llvm", "-plugin-opt=O0"));
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    return stage_try(words_of(argv), diagnostics, error) &&
           (file_is_bitcode(module) ||
            fail(error, ERROR_FAILED, "the link needs none of its bitcode"));
}

/* Without its plugin GNU ld cannot read bitcode. lld can, so it gets a pipeline that does not
 * exist. */
bool linker_run_with(const Linker *linker, const char *object, const char *output,
                     GString *diagnostics, GError **error) {
    g_autoptr(Words) argv = rewrite(linker, object, output);
    if (linker->is_lld)
        words_add(argv, "--lto-newpm-passes=no-bitcode-may-be-left");
    return output ? stage_try(words_of(argv), diagnostics, error)
                  : stage_run(words_of(argv), NULL, diagnostics, error);
}
