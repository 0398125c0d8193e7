/* Starting points, written as a lock would write them. */
#include "recipe/starts.h"

enum { LONGEST_SEQUENCE = 40 };

#define STOCK_FUNCTION                                                                             \
    "simplify float2int loop-rotate<no-header-duplication> loop-deletion infer-alignment "         \
    "instcombine simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;"       \
    "switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> slp-vectorizer "         \
    "vector-combine instcombine licm instsimplify div-rem-pairs tailcallelim "                     \
    "simplifycfg<switch-range-to-icmp;switch-to-arithmetic> loop-reduce consthoist typepromotion " \
    "codegenprepare"

#include "recipe/starts.inc"

static Recipe *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Recipe *recipe = recipe_parse(text, __FILE__, 1, &error);
    g_assert_no_error(error);
    return recipe;
}

static Sequence parse_steps(const char *steps) {
    g_autofree char *text = g_strconcat("functions ", steps, NULL);
    g_autoptr(Recipe) recipe = parse(text);
    return recipe->parts[PART_FUNCTIONS];
}

static void keep_pool_knobs(Sequence *knobs, const Pool *pool, const Target *target) {
    for (unsigned i = knobs->length; i-- > 0;)
        if (!pool_has_knob(pool, knobs->genes[i].kind, target))
            sequence_remove(knobs, i, 1);
}

GPtrArray *starts_for_unit(const Pool *pool, const Target *target) {
    GPtrArray *starts = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (size_t i = 0; i < G_N_ELEMENTS(UNIT_STARTS); i++) {
        if (!(UNIT_STARTS[i].families & target->family))
            continue;
        Recipe *start = parse(UNIT_STARTS[i].recipe);
        keep_pool_knobs(&start->parts[PART_KNOBS], pool, target);
        g_ptr_array_add(starts, start);
    }
    return starts;
}

GArray *starts_for_part(Part part, const Sequence *current) {
    (void)current;
    GArray *starts = g_array_new(false, false, sizeof(Sequence));
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTION_STARTS) && part == PART_FUNCTIONS; i++) {
        Sequence steps = parse_steps(FUNCTION_STARTS[i]);
        g_array_append_val(starts, steps);
    }
    return starts;
}

Sequence starts_stock_function(void) {
    return parse_steps(STOCK_FUNCTION);
}

Space *space_of_part(Part part, const Pool *pool, const Target *target) {
    Space *space = space_new(LONGEST_SEQUENCE);
    for (unsigned kind = 0; kind < step_count(); kind++) {
        const Step *step = step_at(kind);
        Symbol symbol = {(uint16_t)kind, {0}, step->weights.early, step->weights.late};
        if (part != PART_FUNCTIONS)
            symbol.early = symbol.late =
                part == PART_MODULE ? step->weights.module : step->weights.finish;
        for (unsigned i = 0; i < GENE_PARAMETERS && step->parameters[i].name; i++)
            symbol.choices[i] = (uint8_t)parameter_choices(&step->parameters[i]);
        if (pool_has_step(pool, kind, target))
            g_array_append_val(space->symbols, symbol);
    }
    return space;
}
