/* Turns the tables of steps and priors into recipes and spaces for one target. */
#include "recipe/starts.h"

#include "recipe/priors.h"

enum { LONGEST_SEQUENCE = 48 };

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

static Sequence starting_knobs(const Pool *pool, const Target *target) {
    const Prior *prior = PRIOR_KNOBS;
    while (!(prior->families & target->family))
        prior++;
    g_autoptr(Recipe) recipe = parse(prior->text, "");
    Sequence *knobs = &recipe->parts[PART_KNOBS];
    for (unsigned i = knobs->length; i-- > 0;)
        if (!pool_has_knob(pool, knobs->genes[i].kind, target))
            sequence_remove(knobs, i, 1);
    return *knobs;
}

GPtrArray *starts_for_unit(const Pool *pool, const Target *target) {
    GPtrArray *starts = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (const Prior *prior = PRIOR_UNITS; prior->text; prior++) {
        if (prior->families & target->family) {
            Recipe *start = parse(prior->text, "");
            start->parts[PART_KNOBS] = starting_knobs(pool, target);
            g_ptr_array_add(starts, start);
        }
    }
    return starts;
}

GArray *starts_for_function(const Target *target) {
    GArray *starts = g_array_new(false, false, sizeof(Sequence));
    for (const Prior *prior = PRIOR_FUNCTIONS; prior->text; prior++) {
        Sequence steps = parse_steps(prior->text);
        if (prior->families & target->family)
            g_array_append_val(starts, steps);
    }
    return starts;
}

Sequence starts_stock_function(void) {
    return parse_steps(STOCK_FUNCTION);
}

static Symbol symbol_of(unsigned kind, Part part) {
    const Step *step = step_at(kind);
    Symbol symbol = {(uint16_t)kind,
                     {0},
                     step->weights.early,
                     step->weights.late,
                     word_matches(step->name, PIVOTS)};
    if (part != PART_FUNCTIONS)
        symbol.early = symbol.late =
            part == PART_MODULE ? step->weights.module : step->weights.finish;
    for (unsigned i = 0; i < GENE_PARAMETERS && step->parameters[i].name; i++)
        symbol.choices[i] = (uint8_t)parameter_choices(&step->parameters[i]);
    return symbol;
}

Space *space_of_part(Part part, const Pool *pool, const Target *target) {
    Space *space = space_new(LONGEST_SEQUENCE);
    for (unsigned kind = 0; kind < step_count(); kind++) {
        Symbol symbol = symbol_of(kind, part);
        if (pool_has_step(pool, kind, target))
            g_array_append_val(space->symbols, symbol);
    }
    for (const PriorEdit *edit = PRIOR_EDITS; edit->step; edit++) {
        Favourite favourite = {edit->zone};
        if (edit->part == part && (edit->families & target->family) &&
            step_read(edit->step, &favourite.gene, NULL) &&
            pool_has_step(pool, favourite.gene.kind, target))
            g_array_append_val(space->favourites, favourite);
    }
    return space;
}

Space *space_of_step(unsigned kind) {
    Space *space = space_new(LONGEST_SEQUENCE);
    Symbol symbol = symbol_of(kind, PART_MODULE);
    g_array_append_val(space->symbols, symbol);
    return space;
}
