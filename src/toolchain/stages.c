/* Each stage is the user's own job with another action, input or output. */
#include "toolchain/stages.h"

#include "support/files.h"
#include "support/process.h"

static const struct {
    const char *flag;
    const char *suffix;
} OUTPUTS[OUTPUT_COUNT] = {
    [OUTPUT_MAIN] = {"-o", ".out"},
    [OUTPUT_SPLIT_DWARF] = {"-split-dwarf-output", ".dwo"},
    [OUTPUT_STACK_USAGE] = {"-stack-usage-file", ".su"},
};

static const char CRASH_REPORT[] = "Stack dump:";

char *stage_output(const BackEnd *back_end, Output output) {
    return g_strconcat(back_end->stem, OUTPUTS[output].suffix, NULL);
}

char *stage_drop_dump(const char *output) {
    g_autoptr(GRegex) dump =
        g_regex_new("^( ?#\\d+ 0x|PLEASE submit a bug|0\\.\tProgram arguments:).*\\n",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_strchomp(g_regex_replace_literal(dump, output, -1, 0, "", 0, NULL));
}

static bool run(const Command *command, GString *diagnostics, GError **error) {
    g_auto(Outcome) outcome = {};
    if (!process_run(command, &outcome, error))
        return false;
    g_string_append(diagnostics, outcome.output);
    if (outcome.status != 0 && command->timeout > 0 && outcome.seconds > command->timeout)
        return fail(error, ERROR_TIMEOUT, "%s took more than %.1f s", command->argv[0],
                    command->timeout);
    g_autofree char *said = outcome.status ? stage_drop_dump(outcome.output) : NULL;
    return !said || fail(error, ERROR_FAILED, "%s exited with status %d\n%s", command->argv[0],
                         outcome.status, said);
}

bool stage_run(const char *const *argv, const char *directory, GString *diagnostics,
               GError **error) {
    return run(&(Command){.argv = argv, .directory = directory}, diagnostics, error);
}

bool stage_try(const char *const *argv, GString *output, GError **error) {
    return run(&(Command){.argv = argv, .detached = true}, output, error);
}

static Words *stage_arguments(const Words *shared, const char *action) {
    Words *argv = words_new();
    words_add_all(argv, words_of(shared));
    words_add(argv, action);
    return argv;
}

static bool run_front_end(const Job *job, const char *const *options, const char *bitcode,
                          GString *diagnostics, GError **error) {
    g_autoptr(Words) argv = stage_arguments(job->shared, "-emit-llvm-bc");
    words_add_all(argv, options);
    /* The flag makes the front end keep source positions; only a back end writes the file. */
    if (job->outputs[OUTPUT_STACK_USAGE])
        words_add_all(argv, WORDS(OUTPUTS[OUTPUT_STACK_USAGE].flag, "/dev/null"));
    /* flang cannot be told to run no passes, but it can be told to skip every one. */
    words_add_all(argv, job->is_fortran ? WORDS("-mllvm", "-opt-bisect-limit=0", "-mllvm",
                                                "-opt-bisect-verbose=false")
                                        : WORDS("-disable-llvm-passes"));
    words_add_all(argv, WORDS("-o", bitcode, "-x", job->language, job->source));
    return stage_run(words_of(argv), job->directory, diagnostics, error);
}

bool stage_front_end(const Job *job, const char *bitcode, GString *diagnostics, GError **error) {
    return run_front_end(job, words_of(job->dependency_options), bitcode, diagnostics, error);
}

bool stage_front_end_with(const Job *job, const char *option, const char *bitcode) {
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    return run_front_end(job, WORDS(option), bitcode, diagnostics, NULL);
}

/* The last setting of an LLVM option counts, so ours go before the user's. */
static void insert_options(Words *argv, const char *const *options) {
    for (int at = 2; *options; options++) {
        g_ptr_array_insert(argv, at++, g_strdup("-mllvm"));
        g_ptr_array_insert(argv, at++, g_strdup(*options));
    }
}

Words *stage_back_end_command(const Job *job, const BackEnd *back_end) {
    Words *argv = stage_arguments(back_end->bitcode ? job->back_end : job->shared,
                                  back_end->assembly ? "-S" : "-emit-obj");
    for (Output output = 0; output < OUTPUT_COUNT; output++) {
        g_autofree char *path = stage_output(back_end, output);

        if (job->outputs[output] || (output == OUTPUT_STACK_USAGE && back_end->lists_frames))
            words_add_all(argv, WORDS(OUTPUTS[output].flag, path));
    }
    if (back_end->options)
        insert_options(argv, back_end->options);
    words_add_all(argv, back_end->bitcode
                            ? WORDS("-disable-llvm-passes", "-x", "ir", back_end->bitcode)
                            : WORDS("-x", job->language, job->source));
    return argv;
}

bool stage_back_end(const Job *job, const BackEnd *back_end, GError **error) {
    for (Output output = 0; output < OUTPUT_COUNT; output++) {
        g_autofree char *path = stage_output(back_end, output);
        unlink(path);
    }
    g_autoptr(Words) argv = stage_back_end_command(job, back_end);
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    Command command = {.argv = words_of(argv),
                       .directory = job->directory,
                       .detached = true,
                       .timeout = back_end->timeout};
    g_autoptr(GError) failure = NULL;
    bool done = run(&command, diagnostics, &failure);
    if (back_end->bitcode && diagnostics->len && !strstr(diagnostics->str, CRASH_REPORT))
        return fail(error, ERROR_DIAGNOSTICS, "%s", diagnostics->str);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&failure));
    return done;
}

Object *stage_measure(const Job *job, const BackEnd *back_end, GError **error) {
    BackEnd to_object = *back_end;
    to_object.assembly = false;
    g_autofree char *path = stage_output(back_end, OUTPUT_MAIN);
    return stage_back_end(job, &to_object, error) ? object_read(path, error) : NULL;
}

/* A function without a source position is listed under the name of the back end's input. */
static bool repair_stack_usage(const Job *job, const BackEnd *back_end, const char *path,
                               GError **error) {
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, error))
        return false;
    g_autoptr(GString) text = g_string_new(contents);
    g_string_replace(text, back_end->bitcode, job->source, 0);
    return g_file_set_contents(path, text->str, -1, error);
}

bool stage_install(const Job *job, const BackEnd *back_end, GError **error) {
    for (int output = OUTPUT_COUNT - 1; output >= 0; output--) {
        g_autofree char *from = stage_output(back_end, (Output)output);
        if (!job->outputs[output] || !g_file_test(from, G_FILE_TEST_EXISTS))
            continue;
        if (output == OUTPUT_STACK_USAGE && back_end->bitcode &&
            !repair_stack_usage(job, back_end, from, error))
            return false;
        g_autofree char *to = path_resolve(job->directory, job->outputs[output]);
        if (!file_copy(from, to, error))
            return false;
    }
    return true;
}
