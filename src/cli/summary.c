/* Every size here was measured on a file that clang or the linker wrote. */
#include "cli/summary.h"

#include "cli/assessment.h"
#include "cli/terminal.h"
#include "recipe/strings.h"
#include "support/files.h"
#include "toolchain/reasons.h"

enum { SHOWN_OF_MANY = 20 };

typedef struct {
    Score baseline;
    Score tuned;
} Change;

/* For a program measured as a whole, every unit has that program's score. */
static Change total_of(const TuneResult *result) {
    Change total = {};
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        if (!result->assessment)
            total =
                (Change){total.baseline + unit->baseline, total.tuned + unit_shipped_score(unit)};
        else if (i == 0 || unit->shipped)
            total = (Change){unit->baseline, unit_shipped_score(unit)};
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

static Change change_of_unit(const Unit *unit) {
    return (Change){unit->baseline, unit_shipped_score(unit)};
}

static int compare_savings(const void *a, const void *b) {
    Change first = change_of_unit(*(Unit *const *)a), second = change_of_unit(*(Unit *const *)b);
    Score lead = (first.baseline - first.tuned) - (second.baseline - second.tuned);
    return (lead < 0) - (lead > 0);
}

/* A long list shows the files that saved most, and those whose recipes were dropped. */
static void print_units(const GPtrArray *all) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_extend(units, (GPtrArray *)all, NULL, NULL);
    bool is_long = units->len > 2 * SHOWN_OF_MANY;
    if (is_long)
        g_ptr_array_sort(units, compare_savings);
    Change rest = {};
    unsigned hidden = 0;
    for (unsigned i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        Change change = change_of_unit(unit);
        if (!is_long || i < SHOWN_OF_MANY || unit->setback) {
            print_row(change, unit->identity.source, unit->setback);
        } else {
            rest = (Change){rest.baseline + change.baseline, rest.tuned + change.tuned};
            hidden++;
        }
    }
    g_autofree char *others = g_strdup_printf("%u more", hidden);
    if (hidden)
        print_row(rest, others, "--json lists them");
}

static void print_table(const TuneResult *result) {
    printf("%10s %10s %7s  %s\n", "baseline", "tuned", "saved", "file");
    print_units(result->units);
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

/* With a classic pool: the best string for the unit, whether or not it beat the baseline. */
static char *spell_string(const Options *options, const Unit *unit) {
    return options->bounds.pool.letters && unit->best
               ? string_format(&unit->best->parts[PART_FINISH], &options->bounds.pool)
               : NULL;
}

static void print_strings(const Options *options, const TuneResult *result) {
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        g_autofree char *string = spell_string(options, unit);
        g_autofree char *source = terminal_name(unit->identity.source);
        if (string && result->assessment)
            printf("The best sequence for %s is '%s'.\n", source, string);
        else if (string)
            printf("The best sequence for %s is '%s', with %.0f %s.\n", source, string, unit->score,
                   options->objective->unit);
    }
}

/* Under -flto the files' own compiles are handed over, but their link is tuned. */
static bool is_expected(const TuneResult *result, const char *reason) {
    bool has_whole = false;
    for (unsigned i = 0; i < result->units->len; i++)
        has_whole |= ((const Unit *)result->units->pdata[i])->job->target.is_whole;
    return has_whole && g_str_equal(reason, REASON_LTO);
}

static void print_effort(const Options *options, const TuneResult *result) {
    g_autofree char *spent = terminal_duration(result->seconds);
    g_autofree char *budget = terminal_duration(result->budget);
    printf("\n%ld probes in %s%s.", result->probes, spent,
           result->interrupted ? ", stopped by Ctrl-C" : "");
    if (result->budget > 0 && options->budget == 0)
        printf(" No --budget was given, so hone chose %s.", budget);
    if (result->is_partial)
        printf(" Only what had changed was searched; run again to search everything.");
    else if (result->probes == 0 && !result->interrupted && !result->assessment)
        printf(" Building and checking left no time to search: raise --budget.");
    putchar('\n');
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        g_autofree char *fault = unit->fault ? terminal_name(unit->fault) : NULL;
        g_autofree char *dossier = unit->dossier ? from_here(unit->dossier) : NULL;
        if (fault)
            printf("%s%s%s\n", fault, dossier ? " See " : "", dossier ? dossier : "");
    }
    FOR_EACH_NODE (node, result->handovers)
        if (!is_expected(result, g_tree_node_key(node)))
            printf("Handed to clang untouched: %u (%s).\n",
                   GPOINTER_TO_UINT(g_tree_node_value(node)), (const char *)g_tree_node_key(node));
}

static bool has_fortran(const TuneResult *result) {
    for (unsigned i = 0; i < result->units->len; i++)
        if (((const Unit *)result->units->pdata[i])->job->is_fortran)
            return true;
    return false;
}

void summary_print(const Options *options, const TuneResult *result) {
    const Assessment *assessment = result->assessment;
    if (assessment)
        assessment_print_table(options, assessment);
    else
        print_table(result);
    print_effort(options, result);
    if (assessment)
        assessment_print_notes(options, assessment);
    print_strings(options, result);
    Change total = total_of(result);
    g_autofree char *lock = from_here(options->lock_path);
    if (assessment && assessment_ending(assessment))
        puts(assessment_ending(assessment));
    else if (!assessment && total.tuned == total.baseline)
        puts("Nothing beat the baseline.");
    else
        printf("%s Wrote %s; build with %s to replay it.\n",
               options->check  ? "The check passed."
               : options->runs ? "The run's output is the baseline's."
                               : "No --check was given.",
               lock,
               has_fortran(result) ? "CC=hone-cc CXX=hone-c++ FC=hone-fc"
                                   : "CC=hone-cc CXX=hone-c++");
    if (result->shadowing_lock)
        printf("The drivers would find %s first: set " LOCK_VARIABLE " to use %s.\n",
               result->shadowing_lock, lock);
}

static json_t *json_change(Change change) {
    return json_pack("{sososf}", "baseline", json_score(change.baseline), "tuned",
                     json_score(change.tuned), "saved_percent", percent_saved(change));
}

/* A function that is on one side only was inlined, or made by outlining. */
static json_t *json_functions(const Unit *unit) {
    GTree *sides[] = {unit->functions, unit->shipped ? unit->shipped->functions : unit->functions};
    json_t *functions = json_array();
    for (size_t side = 0; sides[0] && sides[1] && side < G_N_ELEMENTS(sides); side++) {
        FOR_EACH_NODE (node, sides[side]) {
            const char *name = g_tree_node_key(node);
            if (side == 0 || !g_tree_lookup(sides[0], name))
                json_array_append_new(functions,
                                      json_pack("{sososo}", "name", json_text(name), "baseline",
                                                json_score(scores_get(sides[0], name)), "tuned",
                                                json_score(scores_get(sides[1], name))));
        }
    }
    return functions;
}

static json_t *json_progress(const TuneResult *result) {
    json_t *progress = json_array();
    for (unsigned i = 0; i < result->milestones->len; i++) {
        const Milestone *milestone = &g_array_index(result->milestones, Milestone, i);
        json_array_append_new(progress, json_pack("{sf sI so}", "seconds", milestone->seconds,
                                                  "probes", (json_int_t)milestone->probes, "best",
                                                  json_score(milestone->best)));
    }
    return progress;
}

static json_t *json_files(const Options *options, const TuneResult *result) {
    json_t *files = json_array();
    for (unsigned i = 0; i < result->units->len; i++) {
        const Unit *unit = result->units->pdata[i];
        json_t *file = json_pack("{soso}", "source", json_text(unit->identity.source), "target",
                                 json_text(unit->identity.target));
        json_object_update_new(file, json_change(change_of_unit(unit)));
        g_autofree char *string = spell_string(options, unit);
        json_object_update_new(file,
                               json_pack("{so so so so}", "setback", json_text(unit->setback),
                                         "best_found", json_score(unit->score), "sequence",
                                         json_text(string), "functions", json_functions(unit)));
        json_object_update_new(file, json_pack("{so so}", "fault", json_text(unit->fault),
                                               "fault_folder", json_text(unit->dossier)));
        json_object_set_new(file, "has_recipe", json_boolean(unit->shipped));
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

json_t *summary_describe(const Options *options, const Method *method, const TuneResult *result) {
    json_t *handovers = json_object();
    FOR_EACH_NODE (node, result->handovers)
        json_object_set_new(handovers, g_tree_node_key(node),
                            json_integer(GPOINTER_TO_UINT(g_tree_node_value(node))));
    g_autofree char *goal = goal_format(&options->goal);
    json_t *summary = json_pack(
        "{ss ss ss ss ss sI so so so so so}", "kind", "tune", "objective", goal, "unit",
        OBJECTIVES[options->goal.meters[0]]->unit, "search", method->name, "pool",
        options->bounds.pool.name, "seed", (json_int_t)options->seed, "lock",
        json_text(options->lock_path), "total", json_change(total_of(result)), "files",
        json_files(options, result), "images", json_images(result), "handed_over", handovers);
    json_object_update_new(
        summary, json_pack("{sb sb so sb sf sf sI sI sI so}", "checked", options->check != NULL,
                           "interrupted", result->interrupted, "budget_seconds",
                           json_score(result->budget > 0 ? result->budget : (double)NAN),
                           "budget_chosen", result->budget > 0 && options->budget == 0, "seconds",
                           result->seconds, "cpu_seconds", result->cpu_seconds, "probes",
                           (json_int_t)result->probes, "scores_reused", (json_int_t)result->reused,
                           "probes_failed", (json_int_t)result->failures, "shadowing_lock",
                           json_text(result->shadowing_lock)));
    json_object_set_new(summary, "only_changes", json_boolean(result->is_partial));
    json_object_set_new(summary, "progress", json_progress(result));
    if (result->assessment)
        json_object_update_new(summary, assessment_describe(options, result->assessment));
    return summary;
}
