/* `hone`: finds the command, runs it, and turns its error into a message and an exit status. */
#include "cli/main.h"

#include "cli/command.h"
#include "recipe/handoff.h"
#include "support/interrupt.h"
#include "support/words.h"

#include <errno.h>
#include <locale.h>

enum { EXIT_USAGE = 2 };

static const Subcommand *const COMMANDS[] = {&command_tune,   &command_explain, &command_study,
                                             &command_report, &command_learn,   &command_isolate,
                                             &command_export, &command_list,    &command_sentry,
                                             &command_worker, &command_apply,   &command_flatten};

static void print_help(FILE *stream) {
    (void)fputs("hone finds the passes, order and parameters that suit one program, and replays "
                "them.\n\nUsage: hone COMMAND [OPTION...]\n\nCommands:\n",
                stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (COMMANDS[i]->summary)
            (void)fprintf(stream, "  %-9s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    (void)fputs("\nExample:\n  hone tune --for size --check 'make test' -- make\n"
                "  make CC=hone-cc    # replays hone.lock\n\n"
                "`hone COMMAND --help` lists a command's options.\n",
                stream);
}

static int run(const Subcommand *command, const char *const *argv) {
    g_autoptr(GError) error = NULL;
    if (command->run(argv, &error) &&
        (fflush(stdout) == 0 ||
         fail(&error, ERROR_FAILED, "cannot write the result: %s", g_strerror(errno))))
        return EXIT_SUCCESS;
    if (command == &command_apply) {
        (void)fprintf(stderr, "%s\n", error->message);
        return g_error_matches(error, HONE_ERROR, ERROR_LOCK) ? HANDOFF_BAD_LOCK : EXIT_FAILURE;
    }
    (void)fprintf(stderr, "hone: %s\n", error->message);
    interrupt_reraise();
    if (!g_error_matches(error, HONE_ERROR, ERROR_USAGE))
        return EXIT_FAILURE;
    (void)fprintf(stderr, "See `hone %s --help`.\n", command->name);
    return EXIT_USAGE;
}

int cli_main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "");
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(argv[1], COMMANDS[i]->name))
            return run(COMMANDS[i], (const char *const *)argv + 1);
    if (word_matches(argv[1], "--help -h help")) {
        print_help(stdout);
    } else if (g_str_equal(argv[1], "--version")) {
        puts("hone " HONE_VERSION " (LLVM " HONE_LLVM_VERSION ")");
    } else {
        (void)fprintf(stderr, "hone: unknown command '%s'\nSee `hone --help`.\n", argv[1]);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}
