/* `hone explain`: prints each recipe of the lock, with what its parts are worth. */
#include "cli/command.h"

#include "cli/explanations.h"
#include "cli/nests.h"
#include "cli/terminal.h"
#include "support/files.h"
#include "support/interrupt.h"

static void print_finding(const Finding *finding) {
    g_autofree char *text = terminal_name(finding->what ? finding->what : finding->function);
    if (isfinite(finding->worth))
        printf("  %+8.0f", finding->worth);
    else
        printf("  %8s", isnan(finding->worth) ? "" : "needed");
    bool is_own_step = finding->function && finding->what;
    printf("  %-10s%s%s\n", is_own_step ? "" : finding->part, is_own_step ? "  " : "", text);
}

static void print_explanation(const Explanation *explanation) {
    const Entry *entry = explanation->entry;
    g_autofree char *source = terminal_name(entry->identity.source);
    g_autofree char *target = terminal_name(entry->identity.target);
    printf("\n%s%s%s (%s): %.0f to %.0f\n", terminal_style(STYLE_BOLD), source,
           terminal_style(STYLE_PLAIN), target, entry->baseline, entry->score);
    if (explanation->findings->len == 0)
        puts("  Compiled plainly.");
    else if (!explanation->is_unitwise)
        puts("  These scores are the whole program's. `hone report` shows what each choice seemed "
             "to do.");
    else if (!explanation->measured)
        puts("  The store lacks this unit, so nothing is measured: run `hone tune` here first.");
    for (unsigned i = 0; i < explanation->findings->len; i++)
        print_finding(&g_array_index(explanation->findings, Finding, i));
}

static GPtrArray *choose_entries(const Lock *lock, GStrv sources, GError **error) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    if (!sources)
        g_ptr_array_extend(entries, lock->entries, NULL, NULL);
    for (; sources && *sources; sources++) {
        g_autofree char *path = path_resolve(NULL, *sources);
        g_autofree char *name = lock_source_name(lock->path, path);
        unsigned before = entries->len;
        for (unsigned i = 0; i < lock->entries->len; i++)
            if (g_str_equal(((Entry *)lock->entries->pdata[i])->identity.source, name))
                g_ptr_array_add(entries, lock->entries->pdata[i]);
        if (entries->len == before) {
            fail(error, ERROR_FAILED, "%s has no entry for %s", lock->path, name);
            return NULL;
        }
    }
    return g_steal_pointer(&entries);
}

static void print_all(const GPtrArray *explanations, json_t *nests, bool as_json) {
    if (as_json) {
        json_print(
            json_pack("{so sO}", "files", explanations_describe(explanations), "nests", nests));
        return;
    }
    puts(explanations->len ? "Each figure is what the score would rise by without that one part."
                           : "The lock holds no recipe.");
    for (unsigned i = 0; i < explanations->len; i++)
        print_explanation(explanations->pdata[i]);
    nests_print(nests);
}

static bool run(const char *const *argv, GError **error) {
    g_auto(Common) common = {0};
    if (!command_parse(&command_explain, argv, NULL, &common, error))
        return false;
    if (common.rest)
        return fail(error, ERROR_USAGE, "this command takes no build");
    if (!g_file_test(common.lock, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_FAILED, "there is no %s; run `hone tune` first", common.lock);
    interrupt_install();
    g_autoptr(Lock) lock = lock_read(common.lock, NULL, error);
    g_autoptr(GPtrArray) entries = lock ? choose_entries(lock, common.operands, error) : NULL;
    terminal_show_progress(&(Progress){"measuring each part"});
    g_autoptr(GPtrArray) explanations =
        entries ? explain(lock, entries, (unsigned)common.jobs, error) : NULL;
    terminal_clear_progress();
    json_auto_t *nests = explanations ? nests_recall(lock, entries, common.operands) : NULL;
    if (explanations)
        print_all(explanations, nests, common.json);
    return explanations != NULL;
}

const Subcommand command_explain = {"explain", "[SOURCE...]",
                                    "Show what each part of the lock's recipes is worth", run};
