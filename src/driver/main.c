/* hone-cc, hone-c++ and hone-fc. Most calls end here, by becoming clang or flang. */
#include "driver/main.h"

#include "driver/ccache.h"
#include "driver/driver.h"
#include "driver/residence.h"
#include "recipe/handoff.h"
#include "store/journal.h"
#include "support/files.h"
#include "support/interrupt.h"
#include "support/process.h"
#include "toolchain/reasons.h"
#include "toolchain/stages.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static int complain(const GError *error) {
    interrupt_reraise();
    (void)fprintf(stderr, "%s: error: %s\n", g_get_prgname(), error->message);
    return g_error_matches(error, HONE_ERROR, ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
}

static int execute(const char *program, const char *const *argv) {
    interrupt_reraise();
    execv(program, (char *const *)argv);
    g_autoptr(GError) error = NULL;
    fail(&error, ERROR_FAILED, "cannot run %s: %s%s", program, g_strerror(errno),
         g_str_equal(program, FLANG)          ? "; install the package flang-22"
         : g_str_has_prefix(program, CLANG_C) ? "; install the package clang-22"
                                              : "");
    return complain(error);
}

static int become(const char *program, const char *const *arguments) {
    g_autoptr(Words) argv = words_new();
    words_add(argv, program);
    words_add_all(argv, arguments);
    return execute(program, words_of(argv));
}

/* As a launcher (CMAKE_C_COMPILER_LAUNCHER), our first argument is the compiler. NULL if not. */
static char *find_launched(const char *first) {
    return first && *first != '-' && !g_str_has_suffix(first, ".cc") && compiler_is_named(first)
               ? g_find_program_in_path(first)
               : NULL;
}

static bool is_ours_to_drive(const char *compiler) {
    g_autofree char *real = realpath(compiler, NULL);
    g_autofree char *clang = realpath(driver_like(compiler)->compiler, NULL);
    g_autofree char *name = g_path_get_basename(real ? real : compiler);
    return g_strcmp0(real, clang) == 0 || g_str_has_prefix(name, "hone-");
}

static bool read_mode(Call *call, const char **handover, GError **error) {
    const char *mode = call->arguments->mode ? call->arguments->mode : "replay";
    if (g_str_equal(mode, "off"))
        *handover = *handover ? *handover : REASON_OFF;
    else if (g_regex_match_simple("^(" MODE_QUICK "|" MODE_INCREMENTAL "|" MODE_RANDOM
                                  "[0-9]+|" MODE_CLASSIC "[a-z]*|" MODE_RECIPE ".+)$",
                                  mode, G_REGEX_RAW, 0))
        call->mode = call->journal ? NULL : mode;
    else if (!g_str_equal(mode, "replay"))
        return fail(error, ERROR_USAGE,
                    "unknown mode '-fhone=%s'; use replay, off, quick, incremental, random:NUMBER, "
                    "classic:LETTERS or recipe:FILE",
                    mode);
    return true;
}

static void note_image(const Call *call) {
    g_autofree char *image = path_resolve(call->directory, arguments_image(call->arguments));
    if (!call->journal || !call->arguments->links)
        return;
    g_autoptr(Words) argv = words_new();
    words_add(argv, call->clang);
    words_add_all(argv, words_of(call->arguments->forward));
    journal_write(call->journal, &(Note){NOTE_IMAGE, call->directory, image, words_of(argv)});
}

/* flang has no sanitizers. */
static int sanitize(const Call *call) {
    g_autoptr(Words) argv = words_new(), flags = words_split(call->phase + strlen(PHASE_SANITIZE));
    words_add_all(argv, words_of(call->arguments->forward));
    words_add_all(flags, WORDS("-g", "-w"));
    if (!g_str_equal(call->clang, FLANG))
        words_add_all(argv, words_of(flags));
    return become(call->clang, words_of(argv));
}

static int run(Call *call, const char *const *argv, const char *preloads) {
    g_autoptr(GError) error = NULL;
    const char *handover = call->arguments->handover;
    if (!read_mode(call, &handover, &error))
        return complain(error);
    int status = EXIT_FAILURE;
    if (ccache_is_asking(call))
        return ccache_answer(call, &status, &error) ? status : complain(error);
    bool sanitizes = call->phase && g_str_has_prefix(call->phase, PHASE_SANITIZE);
    Drive result = handover || sanitizes ? DRIVE_HAND_OVER : drive_consider(call, &error);
    if (result == DRIVE_DONE && preloads && residence_is_free())
        return residence_prepare(preloads, &error) ? execute(CLANG_C, argv) : complain(error);
    note_image(call);
    if (sanitizes)
        return sanitize(call);
    if (handover)
        call_note_handover(call, handover);
    if (result == DRIVE_DONE) {
        interrupt_install();
        result = drive(call, &error);
    }
    if (result == DRIVE_HAND_OVER)
        return become(call->clang, words_of(call->arguments->forward));
    return result == DRIVE_DONE ? EXIT_SUCCESS : complain(error);
}

int driver_main(char **argv, const char *preloads) {
    const char *const *typed = (const char *const *)argv + 1;
    g_autofree char *launched = find_launched(*typed);
    g_autofree char *own_name = g_path_get_basename(argv[0]);
    g_autofree char *name = g_path_get_basename(launched ? *typed++ : own_name);
    g_set_prgname(own_name);

    g_autoptr(Words) meant = words_new();
    words_add_all(meant, typed);
    compiler_add_target(name, meant);
    g_autoptr(Arguments) arguments = arguments_parse(words_of(meant));
    g_autofree char *directory = realpath(".", NULL);
    Call call = {.clang = driver_like(name)->compiler,
                 .arguments = arguments,
                 .directory = directory ? directory : "/",
                 .loading = clock_cpu(),
                 .journal = g_getenv(PHASE_VARIABLE) ? g_getenv(JOURNAL_VARIABLE) : NULL};
    call.phase = call.journal ? g_getenv(PHASE_VARIABLE) : NULL;
    if (launched && !is_ours_to_drive(launched)) {
        call_note_handover(&call, REASON_OTHER_COMPILER);
        return become(launched, typed);
    }
    return run(&call, (const char *const *)argv, preloads);
}
