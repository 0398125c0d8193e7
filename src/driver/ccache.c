/* ccache knows a compile by its arguments and its preprocessed text, so the lock's hash goes into
 * that text. Its direct mode would skip the preprocessor, and so miss a lock that has only now
 * appeared; naming an include file that does not exist makes it give that mode up. */
#include "driver/ccache.h"

#include "recipe/handoff.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

bool ccache_is_asking(const Call *call) {
    if (!call->arguments->preprocesses || call->arguments->sources->len != 1)
        return false;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", getppid());
    g_autofree char *parent = g_file_read_link(link, NULL);
    return parent && g_str_has_suffix(parent, "/ccache");
}

static Hash hash_lock(const Call *call) {
    g_autofree char *path = call_lock(call, words_of(call->arguments->sources)[0]);
    const char *model = call->mode ? g_getenv(MODEL_VARIABLE) : NULL;
    return hash_text(path ? file_hash(path) : 0, model ? model : "") +
           (model ? file_hash(model) : 0);
}

bool ccache_answer(const Call *call, int *status, GError **error) {
    g_autoptr(Words) argv = words_new();
    words_add(argv, call->clang);
    words_add_all(argv, words_of(call->arguments->forward));
    g_auto(Outcome) outcome = {};
    if (!process_run(&(Command){.argv = words_of(argv)}, &outcome, error))
        return false;
    (void)fputs(outcome.output, stderr);
    *status = outcome.status;

    FILE *text = call->arguments->output ? fopen(call->arguments->output, "a") : stdout;
    if (text)
        (void)fprintf(text, "# 1 \"/nonexistent/hone.lock\"\n#pragma hone " HASH_FORMAT "\n",
                      hash_lock(call));
    return (text && fclose(text) == 0) ||
           fail(error, ERROR_FAILED, "cannot write the preprocessed text: %s", g_strerror(errno));
}
