/* `hone report`: gathers results, and writes the page. */
#include "cli/command.h"

#include "cli/explanations.h"
#include "cli/terminal.h"
#include "report/page.h"
#include "support/files.h"
#include "support/interrupt.h"

#define USUAL_OUTPUT "hone-report.html"

static const char KINDS[] = "tune enumerate landscape compare subspace score";

enum { LARGEST_RESULT_MIB = 256 };

static bool add_result(json_t *results, const char *text, const char *origin, GError **error) {
    json_error_t problem;
    json_auto_t *result = json_loads(text_skip_mark(text), 0, &problem);
    if (!result)
        return fail(error, ERROR_FAILED, "%s:%d: %s", origin, problem.line, problem.text);
    const char *kind = json_get_text(result, "kind");
    return (kind && *kind && word_matches(kind, KINDS) &&
            json_array_append(results, result) == 0) ||
           fail(error, ERROR_FAILED, "%s is not the --json output of `hone tune` or `hone study`",
                origin);
}

static bool read_files(json_t *results, GStrv paths, GError **error) {
    for (; *paths; paths++) {
        g_autofree char *text = NULL;
        if (file_size(*paths) >> 20 >= LARGEST_RESULT_MIB)
            return fail(error, ERROR_FAILED, "%s: a result may hold at most %d MiB", *paths,
                        LARGEST_RESULT_MIB);
        if (!g_file_get_contents(*paths, &text, NULL, error) ||
            !add_result(results, text, *paths, error))
            return false;
    }
    return true;
}

static Words *read_stored(const char *lock, GError **error) {
    if (!store_exists(lock))
        return words_new();
    g_autoptr(Store) store = store_open(lock, error);
    return store ? store_results(store) : NULL;
}

static bool add_worths(json_t *tuning, const Common *common, GError **error) {
    if (!g_file_test(common->lock, G_FILE_TEST_EXISTS))
        return true;
    terminal_show_progress(&(Progress){"measuring each part"});
    g_autoptr(Lock) lock = lock_read(common->lock, NULL, error);
    if (lock)
        command_drop_foreign_entries(lock);
    g_autoptr(GPtrArray) explanations =
        lock ? explain(lock, lock->entries, (unsigned)common->jobs, error) : NULL;
    terminal_clear_progress();
    return explanations &&
           json_object_set_new(tuning, "explained", explanations_describe(explanations)) == 0;
}

static bool read_store(json_t *results, const Common *common, GError **error) {
    g_autoptr(Words) texts = read_stored(common->lock, error);
    for (unsigned i = 0; texts && i < texts->len; i++) {
        if (!add_result(results, texts->pdata[i], "the store", error))
            return false;
        json_t *result = json_array_get(results, i);
        if (g_str_equal(json_get_text(result, "kind"), "tune") &&
            !add_worths(result, common, error))
            return false;
    }
    return texts &&
           (texts->len > 0 ||
            fail(error, ERROR_FAILED,
                 "there is nothing to report; run `hone tune` or `hone study` here first"));
}

static bool run(const char *const *argv, GError **error) {
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("output", 'o', output, "The page (default: " USUAL_OUTPUT ")", "FILE"), {}};
    g_auto(Common) common = {};
    if (!command_parse(&command_report, argv, entries, &common, error))
        return false;
    if (common.rest)
        return fail(error, ERROR_USAGE, "this command takes no build");
    const char *path = output ? output : USUAL_OUTPUT;
    if (!command_check_output(path, false, error))
        return false;
    interrupt_install();
    json_auto_t *results = json_array();
    if (!(common.operands ? read_files(results, common.operands, error)
                          : read_store(results, &common, error)))
        return false;
    g_autoptr(GBytes) page = page_render(results);
    if (!file_write(path, page, error))
        return false;
    g_autofree char *shown = terminal_name(path);
    if (common.json)
        json_print(json_pack("{so si}", "path", json_text(path), "results",
                             (int)json_array_size(results)));
    else
        printf("Wrote %s\n", shown);
    return true;
}

const Subcommand command_report = {
    "report", "[RESULT.json...]", "Draw the last tuning run and the studies as one HTML page", run};
