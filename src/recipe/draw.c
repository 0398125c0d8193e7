/* Half of the draws build on a real starting point, so that late steps meet optimised IR as they do
 * in a search; the rest start from nothing. Some are instead like those for speed, with a profile
 * that is made up. */
#include "recipe/draw.h"

#include "ir/choices.h"
#include "ir/fingerprint.h"
#include "recipe/draw_nests.h"
#include "recipe/priors.h"
#include "recipe/profile.h"
#include "recipe/sites.h"
#include "recipe/spots.h"
#include "recipe/starts.h"

enum {
    MOST_MODULE_STEPS = 8,
    MOST_FUNCTION_STEPS = 24,
    MOST_FINISH_STEPS = 4,
    KNOB_ODDS = 4, /* One in so many is set. */
    SITE_ODDS = 4,
    SPEED_ODDS = 5, /* Of recipes for speed; at -O2 and -O3, of the others. */
    MOST_SPEED_STEPS = 4,
    COUNT_BITS = 30,
};

static void add_steps(Sequence *steps, const Space *space, GRand *random, unsigned most) {
    for (unsigned count = random_below(random, most + 1); count > 0; count--)
        space_add_gene(space, random, steps);
}

/* Searches reach our module passes by design, far more often than their weights would. */
static void add_own_steps(Sequence *steps, const Pool *pool, const Target *target, GRand *random) {
    for (unsigned kind = 0; kind < step_count(); kind++) {
        if (!step_at(kind)->run_module || !pool_has_step(pool, kind, target) ||
            g_rand_boolean(random))
            continue;
        g_autoptr(Space) alone = space_of_step(kind);
        Gene gene = space_draw_gene(alone, random, ZONE_EARLY);
        sequence_insert(steps, steps->length - random_below(random, steps->length / 2 + 1), gene);
    }
}

static void draw_knobs(Recipe *recipe, const Pool *pool, const Target *target, GRand *random) {
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        unsigned choices = pool_knob_choices(pool, kind, target);
        if (choices && random_below(random, KNOB_ODDS) == 0)
            knobs_set(&recipe->parts[PART_KNOBS], kind, random_below(random, choices + 1));
    }
}

static void draw_inlining(Recipe *recipe, LLVMModuleRef module, GRand *random) {
    g_autoptr(GArray) sites = sites_list(module);
    for (unsigned i = 0; i < sites->len; i++) {
        g_autofree char *name = site_name(&g_array_index(sites, Site, i));
        if (random_below(random, SITE_ODDS) == 0)
            recipe_set_inlining(recipe, name, (Inlining)random_below(random, INLINE_NEVER + 1));
    }
}

static void draw_profile(Recipe *recipe, LLVMModuleRef module, GRand *random) {
    g_autoptr(GPtrArray) functions = tunable_functions(module);
    for (unsigned i = 0; i < functions->len; i++) {
        g_autoptr(GPtrArray) choices = choices_list(functions->pdata[i]);
        unsigned length = choices_count_ways(choices);
        g_autofree uint64_t *counts = g_new0(uint64_t, length + CALL_WAYS);
        for (unsigned way = 0; way < length; way++)
            counts[way] = (1U << random_below(random, COUNT_BITS)) - 1;
        uint64_t *ways = counts + 1;
        for (unsigned j = 0; j < choices->len; ways += choice_ways(choices->pdata[j++])) {
            if (call_is_indirect(choices->pdata[j])) {
                ways[1] = choice_target(functions->pdata[random_below(random, functions->len)]);
                ways[2] = ways[0];
            }
        }
        profile_put(recipe->profile, value_name(functions->pdata[i]),
                    fingerprint_function(functions->pdata[i]), counts, length);
    }
}

static void draw_hints(Recipe *recipe, LLVMModuleRef module, GRand *random) {
    g_autoptr(GArray) spots = spots_list(module, false);
    for (const Spot *spot = (const Spot *)spots->data;
         spot < (const Spot *)spots->data + spots->len; spot++)
        for (HintKind kind = 0; kind < HINT_COUNT; kind++)
            if (spot->kind == (kind == HINT_UNPREDICTABLE ? SPOT_CHOICE : SPOT_LOOP) &&
                random_below(random, SITE_ODDS) == 0)
                hints_set(recipe->hints, spot->name, kind,
                          1 + random_below(random, parameter_choices(&HINTS[kind])));
}

static void draw_parameters(Gene *gene, GRand *random) {
    const Parameter *parameters = step_at(gene->kind)->parameters;
    for (unsigned i = 0; i < GENE_PARAMETERS && parameters[i].name; i++)
        gene->values[i] =
            g_rand_boolean(random)
                ? 0
                : (uint8_t)(1 + random_below(random, parameter_choices(&parameters[i])));
}

static Recipe *draw_for_speed(Machine *machine, LLVMModuleRef module, const Pool *pool,
                              GRand *random) {
    const Target *target = machine_target(machine);
    Recipe *recipe = starts_for_speed(random_below(random, g_strv_length((GStrv)PRIOR_PIPELINES)));
    Sequence *steps = &recipe->parts[PART_MODULE];
    for (const char *const *name = WORDS("temper", "retune"); *name; name++)
        sequence_insert(steps, 0, gene_of(*name));
    for (unsigned i = 0; i < steps->length; i++)
        draw_parameters(&steps->genes[i], random);
    draw_knobs(recipe, pool, target, random);
    draw_inlining(recipe, module, random);
    draw_hints(recipe, module, random);
    draw_profile(recipe, module, random);
    nests_draw(machine, module, recipe->nests, random);
    g_autoptr(Space) space = space_of_part(PART_FUNCTIONS, &(Bounds){*pool, USUAL_LENGTH}, target);
    add_steps(&recipe->parts[PART_FUNCTIONS], space, random, MOST_SPEED_STEPS);
    return recipe;
}

Recipe *recipe_draw(Machine *machine, LLVMModuleRef module, const Pool *pool, Hash seed) {
    const Target *target = machine_target(machine);
    g_autoptr(GRand) random = random_new(seed);
    if ((random_below(random, SPEED_ODDS) == 0) != word_matches(target->level, "2 3"))
        return draw_for_speed(machine, module, pool, random);
    g_autoptr(GPtrArray) starts = starts_for_unit(pool, target, true);
    Bounds bounds = {*pool, USUAL_LENGTH, .is_for_size = true};
    Recipe *recipe = g_rand_boolean(random)
                         ? recipe_copy(starts->pdata[random_below(random, starts->len)])
                         : recipe_new();
    draw_knobs(recipe, pool, target, random);
    draw_inlining(recipe, module, random);
    g_autoptr(Space) of_module = space_of_part(PART_MODULE, &bounds, target);
    g_autoptr(Space) of_function = space_of_part(PART_FUNCTIONS, &bounds, target);
    g_autoptr(Space) of_finish = space_of_part(PART_FINISH, &bounds, target);
    add_steps(&recipe->parts[PART_MODULE], of_module, random, MOST_MODULE_STEPS);
    add_own_steps(&recipe->parts[PART_MODULE], pool, target, random);
    add_steps(&recipe->parts[PART_FINISH], of_finish, random, MOST_FINISH_STEPS);
    FOR_EACH_FUNCTION (function, module) {
        if (!function_is_tunable(function))
            continue;
        Sequence steps = recipe->parts[PART_FUNCTIONS];
        add_steps(&steps, of_function, random, MOST_FUNCTION_STEPS);
        recipe_set_steps(recipe, value_name(function), &steps);
    }
    return recipe;
}
