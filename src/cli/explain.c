/* `hone explain`: prints each recipe of the lock, with what its parts are worth. */
#include "cli/command.h"

#include "cli/explanations.h"
#include "cli/nests.h"
#include "cli/terminal.h"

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
    g_auto(Common) common = {};
    if (!command_parse(&command_explain, argv, NULL, &common, error))
        return false;
    g_autoptr(Lock) lock = NULL;
    g_autoptr(GPtrArray) entries = command_choose_entries(&common, &lock, error);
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
