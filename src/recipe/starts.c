/* Turns the tables of steps and priors into recipes and spaces for one target. */
#include "recipe/starts.h"

#include "recipe/priors.h"

enum { LONGEST_SEQUENCE = 48 };

/* Of each classic step, in a search for fewer operations. */
enum { CLASSIC_WEIGHT = 8 };

static const char BACK_END_STEPS[] = "codegenprepare consthoist typepromotion";

/* See Zone. */
static const char PIVOTS[] = "codegenprepare inline*";

static Recipe *parse(const char *first, const char *second) {
    g_autofree char *text = g_strconcat(first, second, NULL);
    g_autoptr(GError) error = NULL;
    Recipe *recipe = recipe_parse(text, "priors", 1, &error);
    g_assert_no_error(error);
    return recipe;
}

static Sequence parse_steps(const char *steps) {
    g_autoptr(Recipe) recipe = parse("module ", steps);
    return recipe->parts[PART_MODULE];
}

void starts_confine(Recipe *recipe, const Pool *pool, const Target *target) {
    for (Part part = 0; part < PART_COUNT; part++) {
        Sequence *genes = &recipe->parts[part];
        for (unsigned i = genes->length; i-- > 0;)
            if (part == PART_KNOBS ? !knob_at(genes->genes[i].kind)->is_fixed &&
                                         genes->genes[i].values[0] >
                                             pool_knob_choices(pool, genes->genes[i].kind, target)
                                   : !pool_has_step(pool, genes->genes[i].kind, target))
                sequence_remove(genes, i, 1);
    }
}

static void price_functions(Recipe *recipe) {
    g_autoptr(Recipe) dearer = parse(PRIOR_DEAR_OUTLINING, "");
    const Gene *knob = dearer->parts[PART_KNOBS].genes, *step = dearer->parts[PART_MODULE].genes;
    knobs_set(&recipe->parts[PART_KNOBS], knob->kind, knob->values[0]);
    Sequence *steps = &recipe->parts[PART_MODULE];
    for (unsigned i = 0; i < steps->length; i++)
        if (steps->genes[i].kind == step->kind)
            steps->genes[i] = *step;
}

void starts_fit(Recipe *recipe, const Target *target) {
    if (target->has_unwind_records)
        price_functions(recipe);
    Sequence *steps = &recipe->parts[PART_MODULE];
    Gene last = parse_steps(PRIOR_LAST_STEP).genes[0];
    if (sequence_find(steps, last.kind) < 0 && steps->length < SEQUENCE_CAPACITY)
        sequence_insert(steps, steps->length, last);
}

static Sequence starting_knobs(const Pool *pool, const Target *target) {
    const Prior *prior = PRIOR_KNOBS;
    while (!(prior->families & target->family))
        prior++;
    g_autoptr(Recipe) recipe = parse(prior->text, "");
    starts_confine(recipe, pool, target);
    return recipe->parts[PART_KNOBS];
}

Recipe *starts_stock(void) {
    return parse(STOCK_KNOBS, "module stock");
}

Recipe *starts_for_templates(void) {
    return parse(PRIOR_TEMPLATES, "");
}

Recipe *starts_for_speed(unsigned pipeline) {
    Recipe *recipe = parse(SPEED_KNOBS, "");
    recipe->parts[PART_MODULE] = parse_steps(PRIOR_PIPELINES[pipeline]);
    return recipe;
}

bool starts_runs_stock(const Recipe *recipe) {
    g_autoptr(Recipe) stock = starts_stock();
    const Sequence *steps = &recipe->parts[PART_MODULE];
    bool has_pipeline = false;
    for (unsigned i = 0; i < steps->length; i++)
        has_pipeline |= step_is_stock(steps->genes[i].kind);
    return has_pipeline &&
           sequence_find(&recipe->parts[PART_KNOBS], stock->parts[PART_KNOBS].genes[0].kind) >= 0;
}

bool starts_is_stock(const Recipe *recipe) {
    g_autoptr(Recipe) stock = starts_stock();
    bool has_steps = recipe->parts[PART_FUNCTIONS].length || recipe->parts[PART_FINISH].length;
    FOR_EACH_NODE (node, recipe->functions)
        has_steps |= ((const FunctionPlan *)g_tree_node_value(node))->steps != NULL;
    return !has_steps && starts_runs_stock(recipe) && recipe->parts[PART_MODULE].length == 1 &&
           recipe->parts[PART_MODULE].genes->kind == stock->parts[PART_MODULE].genes->kind &&
           recipe->nests->len == 0 &&
           g_tree_nnodes(recipe->inlining) + g_tree_nnodes(recipe->hints) +
                   g_tree_nnodes(recipe->profile) ==
               0;
}

GPtrArray *starts_for_unit(const Pool *pool, const Target *target, bool for_size) {
    GPtrArray *starts = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (const Prior *prior = PRIOR_COUNTED_UNITS; !for_size && prior->text; prior++)
        g_ptr_array_add(starts, parse(STOCK_KNOBS, prior->text));
    for (const Prior *prior = PRIOR_UNITS; for_size && prior->text; prior++) {
        if (prior->families & target->family) {
            Recipe *start = parse(prior->text, "");
            start->parts[PART_KNOBS] = starting_knobs(pool, target);
            g_ptr_array_add(starts, start);
        }
    }
    return starts;
}

GPtrArray *starts_for_function(const Target *target) {
    GPtrArray *starts = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (const Prior *prior = PRIOR_FUNCTIONS; prior->text; prior++)
        if (prior->families & target->family)
            g_ptr_array_add(starts, parse("functions ", prior->text));
    return starts;
}

bool starts_is_pivot(unsigned kind) {
    return word_matches(step_at(kind)->name, PIVOTS);
}

Sequence starts_stock_function(void) {
    return parse_steps(STOCK_FUNCTION);
}

static Symbol symbol_of(unsigned kind, Part part) {
    const Step *step = step_at(kind);
    Symbol symbol = {
        (uint16_t)kind, {}, step->weights.early, step->weights.late, starts_is_pivot(kind)};
    if (part != PART_FUNCTIONS)
        symbol.early = symbol.late =
            part == PART_MODULE ? step->weights.module : step->weights.finish;
    for (unsigned i = 0; i < GENE_PARAMETERS && step->parameters[i].name; i++)
        symbol.choices[i] = (uint8_t)parameter_choices(&step->parameters[i]);
    return symbol;
}

/* The other steps of ours aim at bytes, and the back end keeps its own passes. */
static void weigh_for_operations(Symbol *symbol, Part part) {
    const Step *step = step_at(symbol->kind);
    if (step->letter && part == PART_FUNCTIONS)
        symbol->early = CLASSIC_WEIGHT;
    else if (step_is_ours(step) || word_matches(step->name, BACK_END_STEPS))
        symbol->early = 0;
    symbol->late = symbol->early;
}

Space *space_of_part(Part part, const Bounds *bounds, const Target *target) {
    const Pool *pool = &bounds->pool;
    Space *space = space_new(MIN(bounds->length, LONGEST_SEQUENCE), LONGEST_SEQUENCE);
    space->rules = bounds->rules;
    for (unsigned kind = 0; kind < step_count(); kind++) {
        Symbol symbol = symbol_of(kind, part);
        if (!bounds->is_for_size)
            weigh_for_operations(&symbol, part);
        if (pool_has_step(pool, kind, target))
            space_add_symbol(space, &symbol);
    }
    for (const PriorEdit *edit = PRIOR_EDITS; bounds->is_for_size && edit->step; edit++) {
        Favourite favourite = {edit->zone};
        if (edit->part == part && (edit->families & target->family) &&
            step_read(edit->step, &favourite.gene, NULL) &&
            pool_has_step(pool, favourite.gene.kind, target))
            g_array_append_val(space->favourites, favourite);
    }
    return space;
}

Space *space_of_step(unsigned kind) {
    Space *space = space_new(USUAL_LENGTH, LONGEST_SEQUENCE);
    Symbol symbol = symbol_of(kind, PART_MODULE);
    space_add_symbol(space, &symbol);
    return space;
}
