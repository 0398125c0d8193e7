/* What the levels of factors.h mean, as recipes and in words. */
#include "tune/program/factors.h"

#include "loops/variant.h"
#include "recipe/constraints.h"
#include "recipe/hints.h"
#include "recipe/priors.h"

enum { SMALL_BELOW, FAST_FROM };

/* A function is cold below these parts of the run's heat. At the last level every one is. */
static const double TEMPER_SHARES[TEMPER_LEVELS] = {0, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, INFINITY};

static const Factor *factor_at(const Factors *factors, unsigned index) {
    return &g_array_index(factors->all, Factor, index);
}

static unsigned level_of(const Factors *factors, const uint8_t *levels, FactorKind kind,
                         const Unit *unit) {
    for (unsigned i = 0; levels && i < factors->all->len; i++)
        if (factor_at(factors, i)->kind == kind && factor_at(factors, i)->unit == unit)
            return levels[i];
    return 0;
}

static Gene processor(unsigned level) {
    Gene gene = gene_of(PROCESSOR_STEP);
    gene.values[0] = (uint8_t)level;
    return gene;
}

static Gene temper(const Factors *factors, unsigned parameter, unsigned level) {
    Gene gene = gene_of("temper");
    double share =
        TEMPER_SHARES[parameter == SMALL_BELOW ? level - 1
                                               : TEMPER_LEVELS - 1 - MIN(level, TEMPER_LEVELS - 1)];
    if (factors->profiles->len == 0 || isinf(share))
        return gene_of("minsize");
    double choice = 1 + round(log10(MAX(share * factors->heat, 1)));
    gene.values[parameter] =
        (uint8_t)MIN(choice, parameter_choices(&step_at(gene.kind)->parameters[parameter]));
    return gene;
}

static Recipe *start_from_stock(const Factors *factors, const uint8_t *levels, const Unit *unit) {
    Recipe *recipe = starts_for_speed(level_of(factors, levels, FACTOR_PIPELINE, NULL));
    if (factors->profiles->len && !level_of(factors, levels, FACTOR_PROFILE, NULL))
        recipe_set_profile(recipe, factors->profiles->pdata[unit->number]);
    /* Only clang's own assembler knows what that step writes. */
    if (g_tree_nnodes(recipe->profile) > 0 && !unit->job->emits_assembly)
        sequence_append(&recipe->parts[PART_FINISH], gene_of("cg-profile"));
    unsigned small = level_of(factors, levels, FACTOR_SMALL, NULL);
    unsigned fast = level_of(factors, levels, FACTOR_FAST, NULL);
    if (small)
        sequence_insert(&recipe->parts[PART_MODULE], 0, temper(factors, SMALL_BELOW, small));
    if (fast)
        sequence_insert(&recipe->parts[PART_MODULE], 0, temper(factors, FAST_FROM, fast));
    return recipe;
}

static void set_option(Recipe *recipe, unsigned which, unsigned level) {
    Sequence *steps = &recipe->parts[PART_MODULE];
    for (Gene *gene = steps->genes; gene < steps->genes + steps->length; gene++)
        if (step_is_stock(gene->kind))
            gene->values[which] = (uint8_t)level;
}

static void set(Recipe *recipe, const Factor *factor, unsigned level) {
    if (factor->kind == FACTOR_PROCESSOR)
        sequence_insert(&recipe->parts[PART_MODULE], 0, processor(level));
    if (factor->kind == FACTOR_OPTION)
        set_option(recipe, factor->which, level);
    if (factor->kind == FACTOR_KNOB)
        knobs_set(&recipe->parts[PART_KNOBS], factor->which, level);
    if (factor->kind == FACTOR_HINT)
        hints_set(recipe->hints, factor->name, factor->which, level);
    if (factor->kind == FACTOR_STEPS)
        recipe_set_steps(recipe, factor->name, &g_array_index(factor->steps, Sequence, level - 1));
    if (factor->kind == FACTOR_SITE) {
        recipe_set_inlining(recipe, factor->name, level);
        set_option(recipe, OPTION_READS_MARKS, 1);
    }
}

static void add_nests(const Factors *factors, const uint8_t *levels, const Unit *unit,
                      Recipe *recipe) {
    for (unsigned i = 0; i < factors->all->len; i++) {
        const Factor *factor = factor_at(factors, i);
        for (unsigned j = 0;
             factor->kind == FACTOR_NESTS && !(levels && levels[i]) && j < factor->units->len; j++)
            if (factor->units->pdata[j] == unit)
                FOR_EACH_VARIANT (variant, (const GArray *)factor->variants->pdata[j])
                    variants_add(recipe->nests, variant);
    }
}

/* A recipe that was found alone has had its own search, and stays as it is. */
static Recipe *spell_unit(const Factors *factors, const uint8_t *levels, const Unit *unit) {
    const Bounds *bounds = &factors->arena->workshop->project->options->bounds;
    if (unit->best && factors->starts_alone != (level_of(factors, levels, FACTOR_START, unit) > 0))
        return recipe_copy(unit->best);
    if (bounds->pool.letters)
        return NULL;
    Recipe *recipe =
        bounds->pool.is_stock ? starts_stock() : start_from_stock(factors, levels, unit);
    for (unsigned i = 0; levels && i < factors->all->len; i++)
        if (levels[i] && (!factor_at(factors, i)->unit || factor_at(factors, i)->unit == unit))
            set(recipe, factor_at(factors, i), levels[i]);
    add_nests(factors, levels, unit, recipe);
    constraints_enforce(&bounds->rules, recipe);
    unit_guard(unit, recipe);
    return recipe;
}

GPtrArray *factors_spell(const Factors *factors, const uint8_t *levels) {
    GPtrArray *recipes = arena_new_recipes(factors->arena);
    for (unsigned i = 0; i < factors->open->len; i++) {
        const Unit *unit = factors->open->pdata[i];
        recipes->pdata[unit->number] = spell_unit(factors, levels, unit);
    }
    return recipes;
}

static uint8_t *add_opening(GPtrArray *openings, const Factors *factors, const uint8_t *like) {
    g_ptr_array_add(openings, like ? g_memdup2(like, factors->all->len + 1)
                                   : g_malloc0(factors->all->len + 1));
    return openings->pdata[openings->len - 1];
}

static void set_fast_knobs(const Factors *factors, uint8_t *levels) {
    g_autoptr(Words) settings = words_split(PRIOR_FAST_KNOBS);
    for (const char *const *setting = words_of(settings); *setting; setting++) {
        Gene knob;
        knob_read(*setting, &knob, NULL);
        for (unsigned i = 0; i < factors->all->len; i++)
            if (factor_at(factors, i)->kind == FACTOR_KNOB &&
                factor_at(factors, i)->which == knob.kind)
                levels[i] = knob.values[0];
    }
}

GPtrArray *factors_list_openings(const Factors *factors) {
    GPtrArray *openings = g_ptr_array_new();
    const uint8_t *first = add_opening(openings, factors, NULL);
    uint8_t *other_starts = add_opening(openings, factors, NULL);
    for (unsigned i = 0; i < factors->all->len; i++)
        other_starts[i] = factor_at(factors, i)->kind == FACTOR_START;
    const uint8_t *stock = factors->starts_alone ? other_starts : first;
    /* A frame shrinks only once none of its large callees is inlined. */
    uint8_t *apart =
        goal_has(factors->arena->goal, METER_STACK) ? add_opening(openings, factors, stock) : NULL;
    for (unsigned i = 0; apart && i < factors->all->len; i++)
        apart[i] = factor_at(factors, i)->kind == FACTOR_SITE ? INLINE_NEVER : apart[i];
    uint8_t *fast = add_opening(openings, factors, stock);
    set_fast_knobs(factors, fast);
    for (unsigned i = factors->all->len; i-- > 0;) {
        const Factor *factor = factor_at(factors, i);
        if (factor->kind == FACTOR_NESTS && factor->which)
            add_opening(openings, factors, stock)[i] = 1;
        for (unsigned level = 1; factor->kind == FACTOR_PIPELINE && level < factor->levels; level++)
            add_opening(openings, factors, fast)[i] = (uint8_t)level;
        for (unsigned level = 1; (factor->kind == FACTOR_SMALL || factor->kind == FACTOR_FAST) &&
                                 level < factor->levels;
             level += 2)
            add_opening(openings, factors, stock)[i] = (uint8_t)level;
    }
    return openings;
}

char *factors_describe(const Factors *factors, unsigned index, unsigned level) {
    const Factor *factor = factor_at(factors, index);
    GString *text = g_string_new(NULL);
    Gene gene = {};
    g_autofree char *steps =
        factor->steps
            ? part_format(PART_FUNCTIONS, &g_array_index(factor->steps, Sequence, level - 1))
            : NULL;
    switch (factor->kind) {
    case FACTOR_START:
        g_string_printf(text, "%s: %s", factor->unit->identity.source,
                        factors->starts_alone ? "the stock pipeline" : "its own recipe");
        break;
    case FACTOR_PIPELINE:
        g_string_printf(text, "module %s", PRIOR_PIPELINES[level]);
        break;
    case FACTOR_PROFILE:
        g_string_append(text, "no profile");
        break;
    case FACTOR_SMALL:
    case FACTOR_FAST:
        gene = temper(factors, factor->kind == FACTOR_SMALL ? SMALL_BELOW : FAST_FROM, level);
        step_write(&gene, text);
        break;
    case FACTOR_PROCESSOR:
        gene = processor(level);
        step_write(&gene, text);
        break;
    case FACTOR_OPTION:
        parameter_write(&step_at(gene_of("stock").kind)->parameters[factor->which], level, text);
        break;
    case FACTOR_KNOB:
        parameter_write(&knob_at(factor->which)->parameter, level, text);
        break;
    case FACTOR_SITE:
        g_string_printf(text, "inline %s %s", INLINING_NAMES[level], factor->name);
        break;
    case FACTOR_HINT:
        gene.values[factor->which] = (uint8_t)level;
        hint_write(factor->name, &gene, text);
        break;
    case FACTOR_NESTS:
        for (unsigned i = 0; i < factor->variants->len; i++) {
            const Variant *variant =
                (const Variant *)((const GArray *)factor->variants->pdata[i])->data;
            g_string_append_printf(text, "%s nest %u of %s", i ? "," : "no schedule for",
                                   variant->number, variant->function);
        }
        break;
    case FACTOR_STEPS:
        g_string_printf(text, "function %s = %s", factor->name, steps);
        break;
    }
    return g_string_free(text, false);
}
