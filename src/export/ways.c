/* A greedy sweep over the recipe's own options, each measured with the real tools. Options hold for
 * a whole run there, and our passes and guards are missing, so what was best for hone may not be.
 */
#include "export/ways.h"

#include "export/hazards.h"
#include "passes/knob.h"
#include "recipe/apply.h"
#include "recipe/priors.h"
#include "recipe/starts.h"
#include "support/process.h"
#include "toolchain/stages.h"
#include "tune/workers/prober.h"

/* Functions whose own steps are tried on all the others. */
enum { MOST_SEQUENCES = 8 };

typedef struct {
    const Unit *unit;
    const Object *plain;
    const char *bitcode; /* From the front end. */
    const Words *guards; /* Options that a sweep may not take out. */
    Hazards hazards;
} Bench;

void way_clear(Way *way) {
    g_free(way->passes);
    g_clear_pointer(&way->opt_options, g_ptr_array_unref);
    g_clear_pointer(&way->back_options, g_ptr_array_unref);
}

static bool run_opt(const Bench *bench, const Way *way, const char *output) {
    g_autoptr(Words) argv = words_new();
    g_autofree char *passes = g_strconcat("-passes=", way->passes, NULL);
    words_add_all(argv, WORDS((OPT), passes, bench->bitcode, "-o", output));
    words_add_all(argv, words_of(way->opt_options));
    g_auto(Outcome) outcome = {};
    return process_run(&(Command){words_of(argv), .detached = true,
                                  .timeout = prober_patience(bench->unit)},
                       &outcome, NULL) &&
           outcome.status == 0;
}

static Score measure(const Bench *bench, const Way *way) {
    g_autofree char *optimised = way->passes ? g_strconcat(bench->bitcode, ".bc", NULL) : NULL;
    BackEnd back_end = {optimised, words_of(way->back_options), bench->bitcode,
                        .timeout = prober_patience(bench->unit)};
    g_autoptr(Object) object = !way->passes || run_opt(bench, way, optimised)
                                   ? stage_measure(bench->unit->job, &back_end, NULL)
                                   : NULL;
    return object && object_count_new_imports(object, bench->plain->imports) == 0
               ? (Score)object->size
               : SCORE_FAILED;
}

/* Takes the option out if it is there, and otherwise puts it in place of any other value. */
static Words *toggled(const Words *options, const char *option) {
    Words *others = words_new();
    size_t length = strcspn(option, "=");
    for (const char *const *old = words_of(options); *old; old++)
        if (strncmp(*old, option, length + 1) != 0)
            words_add(others, *old);
    if (!words_contain(options, option))
        words_add(others, option);
    return others;
}

/* `options` is one of the way's two lists. Between equal scores, fewer options win. */
static void sweep(const Bench *bench, Way *way, Words **options, const char *candidates) {
    g_autoptr(Words) all = words_split(candidates), tried = words_new();
    for (const char *const *option = words_of(all); *option; option++) {
        if (words_contain(tried, *option) || words_contain(bench->guards, *option) ||
            hazards_forbid(bench->hazards, *option))
            continue;
        words_add(tried, *option);
        Words *before = *options;
        *options = toggled(before, *option);
        Score score = measure(bench, way);
        bool is_kept = score < way->score || (score == way->score && (*options)->len < before->len);
        way->score = is_kept ? score : way->score;
        g_ptr_array_unref(is_kept ? before : *options);
        *options = is_kept ? *options : before;
    }
}

static char *list_step_options(const Recipe *recipe, const Target *target) {
    GString *options = g_string_new(NULL);
    g_free(recipe_spell_for_opt(recipe, target, options));
    g_string_replace(options, "-inline-cost-full", "", 0);
    return g_string_free(options, false);
}

static Way search_flags(const Bench *bench, const Recipe *recipe) {
    const Target *target = &bench->unit->job->target;
    Way way = {NULL, words_new(), hazards_standing_guards(target)};
    way.score = measure(bench, &way);
    g_autofree char *knobs = knobs_options(&recipe->parts[PART_KNOBS], target);
    g_autofree char *own = list_step_options(recipe, target);
    g_autofree char *all = g_strjoin(" ", PRIOR_SIZE_OPTIONS, own, NULL);
    sweep(bench, &way, &way.back_options, knobs);
    if (!bench->hazards.has_bounds && !bench->hazards.has_allocators)
        sweep(bench, &way, &way.back_options, all);
    if (way.score >= (Score)bench->plain->size) {
        g_ptr_array_set_size(way.back_options, 0);
        way.score = (Score)bench->plain->size;
    }
    return way;
}

static void try_steps(const Bench *bench, Recipe *recipe, const Sequence *steps, Way *way) {
    Sequence before = recipe->parts[PART_FUNCTIONS];
    recipe->parts[PART_FUNCTIONS] = *steps;
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autofree char *passes = way->passes;
    way->passes = recipe_spell_for_opt(recipe, &bench->unit->job->target, unused);
    Score score = measure(bench, way);
    if (score < way->score) {
        way->score = score;
        return;
    }
    recipe->parts[PART_FUNCTIONS] = before;
    g_free(way->passes);
    way->passes = g_steal_pointer(&passes);
}

static Way search_opt(const Bench *bench, const Recipe *locked) {
    const Target *target = &bench->unit->job->target;
    g_autoptr(Recipe) recipe = recipe_copy(locked);
    g_autofree char *knobs = knobs_options(&recipe->parts[PART_KNOBS], target);
    g_autoptr(Words) all = words_split(knobs);
    Way way = {NULL, words_new(), words_new(), SCORE_FAILED};
    for (const char *const *option = words_of(all); *option; option++)
        if (!hazards_forbid(bench->hazards, *option))
            words_add(way.back_options, *option);
    Sequence stock = starts_stock_function();
    try_steps(bench, recipe, &locked->parts[PART_FUNCTIONS], &way);
    try_steps(bench, recipe, &stock, &way);
    unsigned tried = 0;
    FOR_EACH_NODE (node, locked->functions) {
        const Sequence *steps = ((const FunctionPlan *)g_tree_node_value(node))->steps;
        if (steps && tried++ < MOST_SEQUENCES)
            try_steps(bench, recipe, steps, &way);
    }
    if (!way.passes)
        return way;
    g_autofree char *own = list_step_options(recipe, target);
    if (!bench->hazards.has_bounds)
        sweep(bench, &way, &way.opt_options, own);
    sweep(bench, &way, &way.back_options, knobs);
    return way;
}

void ways_search(const Unit *unit, const Recipe *recipe, bool tries_opt, Export *export) {
    const Job *job = unit->job;
    g_autoptr(Object) plain = stage_measure(job, &(BackEnd){.stem = unit->bitcode}, NULL);
    g_autoptr(Words) guards = hazards_standing_guards(&job->target);
    Bench bench = {unit, plain, unit->bitcode, guards};
    /* As `clang -c -emit-llvm` does, since passes depend on the order of uses. */
    if (!plain ||
        !stage_front_end_with(job, job->is_fortran ? "-w" : "-emit-llvm-uselists", unit->bitcode) ||
        !hazards_find(job, unit->bitcode, recipe, &bench.hazards)) {
        export->obstacle = "it no longer compiles as it did: run `hone tune` again";
        return;
    }
    export->is_remeasured = true;
    export->baseline = (Score)plain->size;
    export->flags = search_flags(&bench, recipe);
    if (tries_opt && !job->is_fortran && !bench.hazards.has_tail_calls &&
        !bench.hazards.has_allocators)
        export->opt = search_opt(&bench, recipe);
}
