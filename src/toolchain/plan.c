/* Runs `clang -###` and separates its jobs from its banner and its warnings. */
#include "toolchain/plan.h"

#include "support/process.h"

#include <string.h>
#include <unistd.h>

static const char BANNER[] =
    "[cf]lang version |Target: |Thread model: |InstalledDir: |Build config: |"
    "onfiguration file|^ \\(in-process\\)";

/* clang would look at its own standard error, which here is a pipe. These are LLVM's rules. */
static bool terminal_has_colours(void) {
    const char *terminal = g_getenv("TERM");
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && !(refusal && *refusal) &&
           (word_matches(terminal, "ansi cygwin linux screen* xterm* vt100* rxvt*") ||
            g_str_has_suffix(terminal, "color"));
}

/* A job is a line of quoted arguments, which may themselves hold newlines. */
static Words *read_job(const char **cursor) {
    Words *job = words_new();
    const char *at = *cursor;
    while (g_str_has_prefix(at, " \"")) {
        GString *word = g_string_new(NULL);
        for (at += 2; *at && *at != '"'; at++)
            g_string_append_c(word, *at == '\\' && at[1] ? *++at : *at);
        at += *at == '"';
        g_ptr_array_add(job, g_string_free(word, false));
    }
    *cursor = at + (*at == '\n');
    return job;
}

static Plan *parse(const char *text) {
    Plan *plan = g_new(Plan, 1);
    plan->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GString *warnings = g_string_new(NULL);
    g_autoptr(GRegex) banner = g_regex_new(BANNER, G_REGEX_RAW, 0, NULL);
    while (*text) {
        if (g_str_has_prefix(text, " \"")) {
            g_ptr_array_add(plan->jobs, read_job(&text));
            continue;
        }
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (!g_regex_match_full(banner, text, (gssize)length, 0, 0, NULL, NULL))
            g_string_append_len(warnings, text, (gssize)length);
        text += length;
    }
    plan->warnings = g_string_free(warnings, false);
    return plan;
}

Plan *plan_ask(const char *clang, const char *const *arguments, const char *scratch,
               GError **error) {
    g_autoptr(Words) argv = words_new();
    words_add_all(argv, WORDS(clang, "-###"));
    if (terminal_has_colours())
        words_add(argv, "-fcolor-diagnostics");
    words_add_all(argv, arguments);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", scratch, true);
    Command command = {.argv = words_of(argv), .environment = (const char *const *)environment};
    g_auto(Outcome) outcome = {};
    if (!process_run(&command, &outcome, error))
        return NULL;
    if (outcome.status != 0 || strstr(outcome.output, "Arguments passed via response file")) {
        fail(error, ERROR_FAILED, "%s", outcome.output);
        return NULL;
    }
    return parse(outcome.output);
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->jobs);
    g_free(plan->warnings);
    g_free(plan);
}
