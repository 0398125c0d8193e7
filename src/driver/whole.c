/* The files' own compiles stay clang's, so their objects serve any link, tuned or not. */
#include "driver/whole.h"

#include "recipe/handoff.h"
#include "support/files.h"
#include "toolchain/depfile.h"
#include "toolchain/plan.h"

#define DEPENDENCY_OPTION "--dependency-file="

Job *whole_job(const Call *call, const Linker *linker, const char *scratch) {
    g_autofree char *stand_in = g_build_filename(scratch, "whole.bc", NULL);
    g_autoptr(Words) arguments = words_new();
    words_add(arguments, "-O2");
    words_add_all(arguments, words_of(call->arguments->forward));
    linker_add_code_flags(linker, arguments);
    words_add_all(arguments, WORDS("-fno-lto", "-x", "ir", stand_in));
    g_autoptr(Plan) plan = g_file_set_contents(stand_in, "", 0, NULL)
                               ? plan_ask(call->clang, words_of(arguments), scratch, NULL)
                               : NULL;
    for (unsigned i = 0; plan && i < plan->jobs->len; i++) {
        Words *argv = plan->jobs->pdata[i];
        unsigned at;
        if (!g_ptr_array_find_with_equal_func(argv, stand_in, g_str_equal, &at))
            continue;
        g_free(argv->pdata[at]);
        argv->pdata[at] = g_strdup(linker->output);
        return job_parse(words_of(argv), call->directory);
    }
    return NULL;
}

static bool gather(const Compile *compile, GError **error) {
    g_autofree char *folder = g_strconcat(compile->stem, ".inputs", NULL);
    return compile->linker->inputs->len > 0 || linker_gather(compile->linker, folder, error);
}

bool whole_front_end(const Compile *compile, const char *bitcode, GError **error) {
    if (!gather(compile, error))
        return false;
    g_autoptr(Words) argv = words_new();
    g_ptr_array_add(argv, path_of_hone());
    words_add(argv, FLATTEN_COMMAND);
    words_add_all(argv, words_of(compile->linker->bitcode));
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    return stage_run(words_of(argv), NULL, diagnostics, error) &&
           linker_merge(compile->linker, bitcode, error);
}

/* It names private files, which would make the link out of date for ever. */
static bool mend_dependencies(const Compile *compile, GError **error) {
    for (const char *const *word = words_of(compile->linker->argv); *word; word++)
        if (g_str_has_prefix(*word, DEPENDENCY_OPTION) &&
            !depfile_forget(*word + strlen(DEPENDENCY_OPTION), compile->stem, error))
            return false;
    return true;
}

/* Leaves clang's link in place, and what that printed in `output`. */
static bool beats_plain_link(const Compile *compile, const char *object, GString *output,
                             bool *is_smaller, GError **error) {
    g_autofree char *aside = g_strconcat(compile->stem, ".image", NULL);
    g_autoptr(GString) unheard = g_string_new(NULL);
    g_autoptr(Object) ours = linker_run_with(compile->linker, object, aside, unheard, NULL)
                                 ? object_read(aside, NULL)
                                 : NULL;
    if (!stage_try(words_of(compile->linker->argv), output, error))
        return false;
    g_autoptr(Object) theirs = object_read(compile->linker->output, NULL);
    *is_smaller = ours && theirs && ours->size < theirs->size;
    return true;
}

bool whole_install(const Compile *compile, const BackEnd *back_end, bool if_smaller, bool *is_tuned,
                   GError **error) {
    g_autofree char *object = stage_output(back_end, OUTPUT_MAIN);
    g_autoptr(GString) diagnostics = g_string_new(NULL), printed = g_string_new(NULL);
    *is_tuned = true;
    if (!gather(compile, error) ||
        (if_smaller && !beats_plain_link(compile, object, printed, is_tuned, error)))
        return false;
    /* Only the link that ships may print, so clang's runs again if it has something to say. */
    if (*is_tuned ? !linker_run_with(compile->linker, object, NULL, diagnostics, error) ||
                        !mend_dependencies(compile, error)
                  : printed->len && !linker_run(compile->linker, NULL, diagnostics, error))
        return false;
    g_string_append(compile->diagnostics, diagnostics->str);
    return true;
}
