/* Every size here was measured on a file that clang or the linker wrote. */
#include "cli/summary.h"

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/files.h"

typedef struct {
    Score baseline;
    Score tuned;
} Change;

static Change total_of(const TuneResult *result) {
    Change total = {0};
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        total.baseline += unit->baseline;
        total.tuned += unit_shipped_score(unit);
    }
    return total;
}

/* False for an image that the tuned build did not link again. */
static bool change_of_image(const TuneResult *result, GTreeNode *baseline, Change *change) {
    const uint64_t *tuned = g_tree_lookup(result->images, g_tree_node_key(baseline));
    if (tuned)
        *change = (Change){(Score) * (uint64_t *)g_tree_node_value(baseline), (Score)*tuned};
    return tuned != NULL;
}

static double percent_saved(Change change) {
    return change.baseline > 0 ? 100 * (1 - change.tuned / change.baseline) : 0;
}

static char *from_here(const char *path) {
    g_autofree char *here = realpath(".", NULL);
    return here ? path_relative(here, path) : g_strdup(path);
}

static void print_row(Change change, const char *name, const char *remark) {
    g_autofree char *shown = terminal_name(name);
    printf("%10.0f %10.0f %6.1f%%  %s", change.baseline, change.tuned, percent_saved(change),
           shown);
    if (remark)
        printf(" (%s)", remark);
    putchar('\n');
}

static void print_table(const TuneResult *result) {
    printf("%10s %10s %7s  %s\n", "baseline", "tuned", "saved", "file");
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        print_row((Change){unit->baseline, unit_shipped_score(unit)}, unit->identity.source,
                  unit->setback);
    }
    printf("%s", terminal_style(STYLE_BOLD));
    print_row(total_of(result), "total", NULL);
    printf("%s", terminal_style(STYLE_PLAIN));
    Change change;
    FOR_EACH_NODE (node, result->baseline_images) {
        g_autofree char *path = from_here(g_tree_node_key(node));
        if (change_of_image(result, node, &change))
            print_row(change, path, "linked");
    }
}

static void print_effort(const TuneOptions *options, const TuneResult *result) {
    g_autofree char *spent = terminal_duration(result->seconds);
    g_autofree char *budget = terminal_duration(result->budget);
    printf("\n%ld probes in %s%s.", result->probes, spent,
           result->interrupted ? ", stopped by Ctrl-C" : "");
    if (result->budget > 0 && options->budget == 0)
        printf(" No --budget was given, so hone chose %s.", budget);
    if (result->probes == 0 && !result->interrupted)
        printf(" Building and checking left no time to search: raise --budget.");
    putchar('\n');
    FOR_EACH_NODE (node, result->handovers)
        printf("Handed to clang untouched: %u (%s).\n", GPOINTER_TO_UINT(g_tree_node_value(node)),
               (const char *)g_tree_node_key(node));
}

void summary_print(const TuneOptions *options, const TuneResult *result) {
    print_table(result);
    print_effort(options, result);
    Change total = total_of(result);
    g_autofree char *lock = from_here(options->lock_path);
    if (total.tuned == total.baseline)
        puts("Nothing beat the baseline.");
    else
        printf("%s Wrote %s; build with CC=hone-cc CXX=hone-c++ to replay it.\n",
               options->check ? "The check passed." : "No --check was given.", lock);
    if (result->shadowing_lock)
        printf("The drivers would find %s first: set " LOCK_VARIABLE " to use %s.\n",
               result->shadowing_lock, lock);
}

static json_t *json_change(Change change) {
    return json_pack("{sososf}", "baseline", json_score(change.baseline), "tuned",
                     json_score(change.tuned), "saved_percent", percent_saved(change));
}

static json_t *json_files(const TuneResult *result) {
    json_t *files = json_array();
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        json_t *file = json_pack("{soso}", "source", json_text(unit->identity.source), "target",
                                 json_text(unit->identity.target));
        json_object_update_new(file,
                               json_change((Change){unit->baseline, unit_shipped_score(unit)}));
        json_object_set_new(file, "setback", json_text(unit->setback));
        json_array_append_new(files, file);
    }
    return files;
}

static json_t *json_images(const TuneResult *result) {
    json_t *images = json_array();
    Change change;
    FOR_EACH_NODE (node, result->baseline_images) {
        if (!change_of_image(result, node, &change))
            continue;
        g_autofree char *path = from_here(g_tree_node_key(node));
        json_t *image = json_pack("{so}", "path", json_text(path));
        json_object_update_new(image, json_change(change));
        json_array_append_new(images, image);
    }
    return images;
}

void summary_print_json(const TuneOptions *options, const TuneResult *result) {
    json_t *handovers = json_object();
    FOR_EACH_NODE (node, result->handovers)
        json_object_set_new(handovers, g_tree_node_key(node),
                            json_integer(GPOINTER_TO_UINT(g_tree_node_value(node))));
    json_t *summary = json_pack(
        "{ss ss ss sI so so so so so}", "objective", options->objective->name, "search",
        options->method->name, "pool", options->pool->name, "seed", (json_int_t)options->seed,
        "lock", json_text(options->lock_path), "total", json_change(total_of(result)), "files",
        json_files(result), "images", json_images(result), "handed_over", handovers);
    json_object_update_new(
        summary, json_pack("{sb sb so sb sf sf sI sI sI so}", "checked", options->check != NULL,
                           "interrupted", result->interrupted, "budget_seconds",
                           json_score(result->budget > 0 ? result->budget : (double)NAN),
                           "budget_chosen", result->budget > 0 && options->budget == 0, "seconds",
                           result->seconds, "cpu_seconds", result->cpu_seconds, "probes",
                           (json_int_t)result->probes, "scores_reused", (json_int_t)result->reused,
                           "probes_failed", (json_int_t)result->failures, "shadowing_lock",
                           json_text(result->shadowing_lock)));
    json_print(summary);
}
