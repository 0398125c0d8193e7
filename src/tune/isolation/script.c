/* It compiles each culprit, one tool to a line. If the fault is in what the code does, it then has
 * the drivers put those objects into the user's own build. */
#include "tune/isolation/script.h"

#include "passes/knob.h"
#include "passes/step.h"
#include "recipe/handoff.h"
#include "support/files.h"
#include "toolchain/stages.h"
#include "tune/isolation/dossier.h"

#define FUNCTIONS                                                                                  \
    "shows() { echo \"The fault shows.\"; exit " G_STRINGIFY(                                      \
        SCRIPT_SHOWS) "; }\n"                                                                      \
                      "broken() { echo \"Something else failed.\"; exit 2; }\n"

char *script_stem(const Fault *fault, unsigned culprit) {
    return fault->culprits->len > 1 ? g_strdup_printf("unit%u", culprit + 1) : g_strdup("unit");
}

static gboolean are_equal(const void *a, const void *b) {
    return sequence_equal(a, b);
}

/* In order, with each distinct sequence of the functions once. */
static GArray *list_steps(const Culprit *culprit) {
    const Recipe *recipe = culprit->recipe;
    g_autoptr(GPtrArray) sequences = g_ptr_array_new();
    g_ptr_array_add(sequences, (void *)&recipe->parts[PART_MODULE]);
    g_ptr_array_add(sequences, (void *)&recipe->parts[PART_FUNCTIONS]);
    FOR_EACH_NODE (node, recipe->functions) {
        Sequence *steps = ((const FunctionPlan *)g_tree_node_value(node))->steps;
        if (steps && !g_ptr_array_find_with_equal_func(sequences, steps, are_equal, NULL))
            g_ptr_array_add(sequences, steps);
    }
    g_ptr_array_add(sequences, (void *)&recipe->parts[PART_FINISH]);
    GArray *steps = g_array_new(false, false, sizeof(Gene));
    for (unsigned i = 0; i < sequences->len; i++)
        g_array_append_vals(steps, ((const Sequence *)sequences->pdata[i])->genes,
                            ((const Sequence *)sequences->pdata[i])->length);
    return steps;
}

bool script_can_be_stock(const Fault *fault) {
    for (unsigned i = 0; i < fault->culprits->len; i++) {
        g_autoptr(GArray) steps = list_steps(&g_array_index(fault->culprits, Culprit, i));
        for (unsigned at = 0; at < steps->len; at++)
            if (step_is_ours(step_at(g_array_index(steps, Gene, at).kind)))
                return false;
    }
    return true;
}

static void write_words(GString *text, const char *const *words) {
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        bool is_plain = g_regex_match_simple("^[-\\w+=:,./]+\\z", *words, G_REGEX_RAW, 0);
        g_string_append_printf(text, " %s", is_plain ? *words : quoted);
    }
}

static void write_tool(GString *text, const Fault *fault, const Unit *unit, const Words *argv) {
    g_string_append_printf(text, "timeout %.0f", ceil(prober_patience(unit)));
    write_words(text, words_of(argv));
    g_string_append_printf(text, " || %s\n",
                           symptom_is_compilers(fault->symptom) ? "shows" : "broken");
}

/* Returns the name of the last file that they write. */
static char *write_opts(GString *text, const Fault *fault, const Culprit *culprit,
                        const char *stem) {
    g_autoptr(GArray) steps = list_steps(culprit);
    char *input = g_strconcat(stem, HANDOFF_INPUT, NULL);
    for (unsigned i = 0; i < steps->len; i++) {
        g_autoptr(GString) passes = g_string_new(NULL), options = g_string_new(NULL);
        step_spell_for_opt(&g_array_index(steps, Gene, i), &culprit->unit->job->target, passes,
                           options);
        if (passes->len == 0)
            continue;
        g_autoptr(Words) argv = words_split(options->str);
        g_ptr_array_insert(argv, 0, g_strdup(OPT));
        g_ptr_array_add(argv, g_strconcat("-passes=", passes->str + 1, NULL));
        g_ptr_array_add(argv, input);
        input = g_strdup_printf("%s.%u.bc", stem, i + 1);
        words_add_all(argv, WORDS("-o", input));
        write_tool(text, fault, culprit->unit, argv);
    }
    return input;
}

static char *write_apply(GString *text, const Fault *fault, const Unit *unit, const char *stem) {
    g_autoptr(Words) argv = words_new();
    g_autofree char *mode = g_strconcat(MODE_RECIPE, stem, DOSSIER_RECIPE, NULL);
    words_add_all(argv, WORDS("hone", HANDOFF_COMMAND, stem, mode, "", ""));
    words_add_all(argv, words_of(unit->job->argv));
    write_tool(text, fault, unit, argv);
    return g_strconcat(stem, HANDOFF_OUTPUT, NULL);
}

static void write_compile(GString *text, const Fault *fault, unsigned index, bool is_stock) {
    const Culprit *culprit = &g_array_index(fault->culprits, Culprit, index);
    const Job *job = culprit->unit->job;
    g_autofree char *stem = script_stem(fault, index);
    g_autofree char *bitcode = is_stock ? write_opts(text, fault, culprit, stem)
                                        : write_apply(text, fault, culprit->unit, stem);
    g_autofree char *knobs = knobs_options(&culprit->recipe->parts[PART_KNOBS], &job->target);
    g_autoptr(Words) options = words_split(knobs);
    g_autoptr(Words) argv = stage_back_end_command(
        job, &(BackEnd){bitcode, words_of(options), stem, job->emits_assembly});
    write_tool(text, fault, culprit->unit, argv);
}

static void write_setting(GString *text, const Project *project, const Fault *fault) {
    g_autofree char *here = g_get_current_dir();
    g_string_append(text, "\nexport " JOURNAL_VARIABLE "=\"$PWD/journal\" " PHASE_VARIABLE
                          "=" PHASE_SUPPLY " CCACHE_DISABLE=1");
    for (const Driver *driver = DRIVERS; driver->name; driver++)
        g_string_append_printf(text, " %s=%s", driver->variable, driver->name);
    write_words(g_string_append(text, "\nmkdir -p journal && cd"), WORDS(here));
    g_string_append(text, " || broken\nforget() { rm -f");
    for (unsigned i = 0; i < fault->culprits->len; i++) {
        g_autoptr(Words) made = build_list_made(
            project->build, g_array_index(fault->culprits, Culprit, i).unit->source);
        write_words(text, words_of(made));
    }
    g_string_append(text,
                    "; }\ntrap 'forget; rm -r \"$" JOURNAL_VARIABLE "\"' EXIT\nbuild() { forget;");
    write_words(text, project->options->command ? project->options->command : WORDS("true"));
    g_string_append(text, "; }\n");
}

static void write_shell(GString *text, const char *command, const char *after) {
    write_words(g_string_append(text, "sh -c"), WORDS(command));
    g_string_append(text, after);
}

static void write_trial(GString *text, const Project *project, const Fault *fault) {
    write_setting(text, project, fault);
    if (fault->symptom == SYMPTOM_RUN) {
        g_string_append(text, "run() { ");
        for (const char *const *run = project->options->runs; *run; run++)
            write_shell(text, *run, "; echo \"status $?\"; ");
        g_string_append(text, "}\nbuild || broken\nexpected=$(run)\n");
    }
    for (unsigned i = 0; i < fault->culprits->len; i++) {
        g_autofree char *stem = script_stem(fault, i);
        g_autofree char *link = journal_supply(
            "$" JOURNAL_VARIABLE, job_key(g_array_index(fault->culprits, Culprit, i).unit->job),
            SUPPLY_STEM);
        g_string_append_printf(text, "ln -sf \"$" JOURNAL_VARIABLE "/../%s\" \"%s\"\n", stem, link);
    }
    g_string_append_printf(text, "build || %s\n",
                           fault->symptom == SYMPTOM_BUILD ? "shows" : "broken");
    if (fault->symptom == SYMPTOM_CHECK) {
        g_string_append_printf(text, "timeout %.0f ", ceil(build_patience(project->build)));
        write_shell(text, project->options->check, " || shows\n");
    }
    if (fault->symptom == SYMPTOM_RUN)
        g_string_append(text, "[ \"$(run)\" = \"$expected\" ] || shows\n");
}

char *script_compose(const Project *project, const Fault *fault, bool is_stock) {
    g_autofree char *sentence = fault_describe(fault);
    g_autofree char *drivers = path_of_executables();
    GString *text = g_string_new(SCRIPT_HEAD);
    g_string_append_printf(text,
                           " It exits " G_STRINGIFY(SCRIPT_SHOWS) " if the fault shows, and 0 if "
                                                                  "not. LLVM was " HONE_LLVM_VERSION
                                                                  ".\n# %s\n" FUNCTIONS "bin=",
                           g_strdelimit(sentence, "\n", ' '));
    g_autofree char *quoted = g_shell_quote(drivers);
    g_string_append_printf(text, "%s\nPATH=$bin:$PATH\ncd \"$(dirname \"$0\")\" || broken\n\n",
                           quoted);
    for (unsigned i = 0; i < fault->culprits->len; i++)
        write_compile(text, fault, i, is_stock);
    if (!symptom_is_compilers(fault->symptom))
        write_trial(text, project, fault);
    return g_string_free(g_string_append(text, "echo \"The fault does not show.\"\n"), false);
}
