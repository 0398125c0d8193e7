/* `hone isolate`. */
#include "cli/options.h"
#include "cli/terminal.h"
#include "recipe/handoff.h"
#include "recipe/replay.h"
#include "support/files.h"
#include "tune/isolation/dossier.h"
#include "tune/isolation/sanitizers.h"

#define USUAL_FOLDER "hone-fault"

static const struct {
    const char *name, *sentence;
} BLAMES[] = {
    [BLAME_COMPILER] = {"compiler", "The sanitizers find nothing, so the compiler is the suspect."},
    [BLAME_PROGRAM] = {"program", "The program has undefined behaviour:"},
    [BLAME_UNKNOWN] = {"unknown", "The sanitizers cannot judge this program."}};

typedef struct {
    Typed typed;
    Options options;
    char *recipe, *folder, *timeout;
    double patience;
    Fault *fault;
    Dossier dossier;
    Blame blame;
    char *report;
} Case;

static void case_clear(Case *matter) {
    typed_clear(&matter->typed);
    g_clear_pointer(&matter->fault, fault_free);
    char *all[] = {matter->recipe, matter->folder, matter->timeout, matter->report};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

static bool read_case(const char *const *argv, Case *matter, GError **error) {
    Typed *typed = &matter->typed;
    const GOptionEntry entries[] = {
        TEXT_OPTION("check", 0, typed->check, "A shell command that a right build passes", "CMD"),
        TEXT_OPTION("recipe", 0, matter->recipe, "In place of the lock's",
                    "FILE|" MODE_RANDOM "SEED"),
        TEXT_OPTION("folder", 'o', matter->folder, "For the result (default: " USUAL_FOLDER ")",
                    "DIR"),
        TEXT_OPTION("timeout", 0, matter->timeout, "After which a compile has hung", "TIME"),
        {}};
    if (!options_parse_build(&command_isolate, argv, entries, typed, &matter->options, error))
        return false;
    g_autofree char *folder = matter->folder;
    matter->folder = path_resolve(NULL, folder ? folder : USUAL_FOLDER);
    return options_read_time("--timeout", matter->timeout, &matter->patience, error) &&
           dossier_check_folder(matter->folder, error);
}

static bool is_named(const Unit *unit, const char *typed) {
    g_autofree char *path = path_resolve(NULL, typed);
    return g_str_equal(path, unit->source);
}

static GPtrArray *choose_units(const Case *matter, const Project *project, GError **error) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    char **typed = matter->typed.common.operands;
    if (!typed)
        g_ptr_array_extend(units, project->units, NULL, NULL);
    for (; typed && *typed; typed++) {
        unsigned before = units->len;
        for (unsigned i = 0; i < project->units->len; i++)
            if (is_named(project->units->pdata[i], *typed))
                g_ptr_array_add(units, project->units->pdata[i]);
        if (units->len == before) {
            fail(error, ERROR_FAILED, "the build did not compile %s", *typed);
            return NULL;
        }
    }
    return g_steal_pointer(&units);
}

static GPtrArray *gather_recipes(const Case *matter, const Project *project, GError **error) {
    g_autoptr(GPtrArray) units = choose_units(matter, project, error);
    g_autoptr(GPtrArray) recipes = recipes_new(project->units->len);
    g_autofree char *mode = !matter->recipe || g_str_has_prefix(matter->recipe, MODE_RANDOM)
                                ? g_strdup(matter->recipe)
                                : g_strconcat(MODE_RECIPE, matter->recipe, NULL);
    bool has_any = false;
    for (unsigned i = 0; units && i < units->len; i++) {
        Unit *unit = units->pdata[i];
        Recipe **recipe = (Recipe **)&recipes->pdata[unit->number];
        unit->patience = matter->patience;
        recipe_replace(recipe, mode           ? replay_choose(mode, unit->job, unit->bitcode, error)
                               : unit->locked ? recipe_copy(unit->locked)
                                              : NULL);
        if (mode && !*recipe)
            return NULL;
        has_any |= *recipe != NULL;
    }
    if (units && !has_any)
        fail(error, ERROR_FAILED, "%s has no recipe for this build; name one with --recipe",
             project->options->lock_path);
    return has_any ? g_steal_pointer(&recipes) : NULL;
}

static bool investigate(Case *matter, Project *project, GError **error) {
    const Options *options = project->options;
    g_autoptr(GPtrArray) recipes = gather_recipes(matter, project, error);
    Effort effort = {G_MAXUINT,
                     options->budget > 0 ? project->start + options->budget : G_MAXDOUBLE};
    const Fault *fault = matter->fault = recipes ? isolate(project, recipes, effort, error) : NULL;
    if (!fault || fault->symptom == SYMPTOM_NONE)
        return fault != NULL;
    project_announce(project, "writing a script that shows the fault");
    return dossier_write(project, fault, matter->folder, true, &matter->dossier, error) &&
           (fault->symptom < SYMPTOM_CHECK ||
            sanitizers_judge(project, &matter->blame, &matter->report, error));
}

static json_t *json_words(const Words *words) {
    json_t *list = json_array();
    for (const char *const *word = words_of(words); *word; word++)
        json_array_append_new(list, json_text(*word));
    return list;
}

static json_t *describe(const Case *matter) {
    const Fault *fault = matter->fault;
    bool has_fault = fault->symptom != SYMPTOM_NONE;
    json_t *units = json_array();
    for (unsigned i = 0; i < fault->culprits->len; i++) {
        const Culprit *culprit = &g_array_index(fault->culprits, Culprit, i);
        g_autoptr(Words) decisions = culprit_list_decisions(culprit);
        json_array_append_new(units, json_pack("{so so so}", "source",
                                               json_text(culprit->unit->identity.source),
                                               "functions", json_words(culprit->functions),
                                               "decisions", json_words(decisions)));
    }
    return json_pack("{ss so so sb sb si so so so sb sb}", "symptom", SYMPTOM_NAMES[fault->symptom],
                     "message", json_text(fault->message), "units", units, "minimal",
                     fault->is_least && !fault->needs_no_recipe, "fails_unoptimised",
                     fault->needs_no_recipe, "trials", fault->trials, "blame",
                     json_text(has_fault ? BLAMES[matter->blame].name : NULL), "sanitizer_report",
                     json_text(matter->report), "folder",
                     json_text(has_fault ? matter->folder : NULL), "stock",
                     matter->dossier.is_stock, "reproduces", matter->dossier.is_confirmed);
}

static void print_lines(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = terminal_name(*line);
        printf("    %s\n", shown);
    }
}

static void print_case(const Case *matter) {
    const Fault *fault = matter->fault;
    if (fault->symptom == SYMPTOM_NONE) {
        printf("The recipes show no fault.%s\n",
               matter->options.check || matter->options.runs
                   ? ""
                   : " To test what the code does, give --check or --run.");
        return;
    }
    g_autofree char *sentence = fault_describe(fault);
    g_autofree char *shown = terminal_name(sentence);
    printf("%s%s%s\n", terminal_style(STYLE_BOLD), shown, terminal_style(STYLE_PLAIN));
    print_lines(fault->message);
    if (!fault->is_least)
        puts("The budget ended before the recipe was as small as it can be.");
    if (fault->symptom >= SYMPTOM_CHECK)
        puts(BLAMES[matter->blame].sentence);
    if (matter->report)
        print_lines(matter->report);
    printf("%s/" DOSSIER_SCRIPT " %s, after %u trials.\n", matter->folder,
           !matter->dossier.is_confirmed ? "should show it, but did not just now"
           : matter->dossier.is_stock    ? "shows it with stock opt and clang"
                                         : "shows it with hone",
           fault->trials);
}

static bool run(const char *const *argv, GError **error) {
    g_auto(Case) matter = {};
    g_autoptr(Project) project =
        read_case(argv, &matter, error) ? project_open(&matter.options, error) : NULL;
    bool done = project && investigate(&matter, project, error);
    if (project)
        build_discard(project->build);
    terminal_clear_progress();
    if (done && matter.typed.common.json)
        json_print(describe(&matter));
    else if (done)
        print_case(&matter);
    return done;
}

const Subcommand command_isolate = {
    "isolate", "[SOURCE...] -- BUILD COMMAND",
    "Find the function and the steps with which a recipe crashes, hangs or fails a check", run};
