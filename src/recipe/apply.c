/* Around the recipe's own steps stand the passes that no recipe may omit, because valid programs
 * do not compile or link without them. */
#include "recipe/apply.h"

#include "ir/module.h"
#include "loops/transform.h"
#include "passes/step.h"
#include "recipe/guards.h"
#include "recipe/hints.h"
#include "recipe/profile.h"
#include "recipe/sites.h"
#include "recipe/tail_calls.h"

static const char OPENING[] = "memprof-remove-attributes,annotation2metadata,inferattrs,"
                              "function(lower-expect),coro-early,always-inline,globaldce";
static const char CLOSING[] =
    "coro-cond(cgscc(coro-split),coro-cleanup),always-inline,"
    "function(lower-constant-intrinsics),alloc-token,elim-avail-extern,globaldce,"
    "name-anon-globals";
static const char LAST[] = "globaldce";

static void add_leg(Route *route, LegKind kind, const Gene *gene, Hash key) {
    route->kinds[route->length] = kind;
    route->genes[route->length] = gene;
    route->keys[route->length++] = hash_number(key, kind);
}

static void add_steps(Route *route, Part part) {
    const Sequence *steps = &route->recipe->parts[part];
    for (const Gene *gene = steps->genes; gene < steps->genes + steps->length; gene++)
        add_leg(route, LEG_STEP, gene, hash_bytes(0, gene, sizeof *gene));
}

/* All that is written into the unoptimised IR. */
static Hash hash_marks(const Recipe *recipe) {
    g_autoptr(GString) nests = g_string_new(NULL);
    FOR_EACH_VARIANT (variant, recipe->nests)
        variant_write(variant, nests);
    Hash hash = nests->len ? hash_text(0, nests->str) : 0;
    FOR_EACH_NODE (node, recipe->hints)
        hash = hash_bytes(hash_text(hash, g_tree_node_key(node)), g_tree_node_value(node),
                          sizeof(Gene));
    FOR_EACH_NODE (node, recipe->profile) {
        const Counts *counts = g_tree_node_value(node);
        hash = hash_bytes(hash_text(hash, g_tree_node_key(node)), counts->counts,
                          counts->length * sizeof *counts->counts);
    }
    FOR_EACH_NODE (node, recipe->functions)
        if (((const FunctionPlan *)g_tree_node_value(node))->is_spared)
            hash = hash_text(hash, g_tree_node_key(node));
    FOR_EACH_NODE (node, recipe->inlining)
        hash = hash_number(hash_text(hash, g_tree_node_key(node)),
                           GPOINTER_TO_UINT(g_tree_node_value(node)));
    return hash;
}

static Hash hash_function_steps(const Recipe *recipe) {
    Hash hash = sequence_hash(&recipe->parts[PART_FUNCTIONS]);
    FOR_EACH_NODE (node, recipe->functions) {
        const FunctionPlan *plan = g_tree_node_value(node);
        if (plan->steps)
            hash = hash_number(hash_text(hash, g_tree_node_key(node)), sequence_hash(plan->steps));
    }
    return hash;
}

Route route_plan(Machine *machine, const Recipe *recipe, Extent extent) {
    Route route = {.machine = machine, .recipe = recipe};
    if (extent == ROUTE_SLICE) {
        add_steps(&route, PART_FUNCTIONS);
        add_leg(&route, LEG_LAST, NULL, 0);
        return route;
    }
    add_leg(&route, LEG_OPEN, NULL, hash_marks(recipe));
    add_steps(&route, PART_MODULE);
    add_leg(&route, LEG_CLOSE, NULL, 0);
    if (extent == ROUTE_WHOLE) {
        add_leg(&route, LEG_FUNCTIONS, NULL, hash_function_steps(recipe));
        add_steps(&route, PART_FINISH);
        add_leg(&route, LEG_LAST, NULL, 0);
    }
    return route;
}

/* A function and the steps that it has still to take. */
typedef struct {
    LLVMValueRef function;
    const Gene *next;
    const Gene *end;
} Traveller;

/* Takes steps until the next one needs a run over the module, or none is left. */
static bool travel_alone(Machine *machine, Traveller *traveller, GError **error) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, traveller->function);
    for (; traveller->next < traveller->end &&
           step_at(traveller->next->kind)->need != NEEDS_MODULE_RUN;
         traveller->next++)
        if (!step_run_on(machine, alone, traveller->next, error))
            return false;
    return true;
}

/* Functions that wait for the same module-wide run take it together. */
static bool run_function_steps(const Route *route, LLVMModuleRef module, GError **error) {
    g_autoptr(GPtrArray) functions = tunable_functions(module);
    g_autofree Traveller *travellers = g_new(Traveller, functions->len);
    for (unsigned i = 0; i < functions->len; i++) {
        const Sequence *steps = recipe_steps(route->recipe, value_name(functions->pdata[i]));
        travellers[i] =
            (Traveller){functions->pdata[i], steps->genes, steps->genes + steps->length};
    }
    for (;;) {
        g_autoptr(GPtrArray) party = g_ptr_array_new();
        const Gene *awaited = NULL;
        for (Traveller *traveller = travellers; traveller < travellers + functions->len;
             traveller++) {
            if (!travel_alone(route->machine, traveller, error))
                return false;
            if (traveller->next == traveller->end ||
                (awaited && !gene_equal(awaited, traveller->next)))
                continue;
            awaited = traveller->next++;
            g_ptr_array_add(party, traveller->function);
        }
        if (!awaited)
            return true;
        if (!step_run_on(route->machine, party, awaited, error))
            return false;
    }
}

static void spare_functions(const Recipe *recipe, LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module) {
        if (!recipe_spares(recipe, value_name(function)) || attribute_has(function, "alwaysinline"))
            continue;
        attribute_remove(function, "optsize");
        attribute_remove(function, "minsize");
        attribute_set(function, "noinline", "");
        attribute_set(function, "optnone", "");
    }
}

bool route_run_leg(const Route *route, unsigned leg, LLVMModuleRef module, GError **error) {
    switch (route->kinds[leg]) {
    case LEG_OPEN:
        profile_apply(route->recipe->profile, module);
        if (!nests_transform(route->machine, module, route->recipe->nests, error))
            return false;
        hints_apply(route->recipe->hints, module, machine_target(route->machine));
        sites_mark(module, route->recipe);
        spare_functions(route->recipe, module);
        guard_allocators(module);
        return machine_run(route->machine, module, (Pipeline){OPENING}, error);
    case LEG_STEP:
        return step_run(route->machine, module, route->genes[leg], error);
    case LEG_CLOSE:
        sites_unmark(module);
        guard_outlining(module, machine_target(route->machine));
        return machine_run(route->machine, module, (Pipeline){CLOSING}, error) &&
               tail_calls_hold(route->machine, module, error);
    case LEG_FUNCTIONS:
        return run_function_steps(route, module, error);
    case LEG_LAST:
        tail_calls_release(module);
        nests_release(module);
        return machine_run(route->machine, module, (Pipeline){LAST}, error);
    }
    g_assert_not_reached();
}

bool recipe_apply(Machine *machine, LLVMModuleRef module, const Recipe *recipe, GError **error) {
    Route route = route_plan(machine, recipe, ROUTE_WHOLE);
    for (unsigned leg = 0; leg < route.length; leg++)
        if (!route_run_leg(&route, leg, module, error))
            return false;
    return module_verify(module, error);
}

char *recipe_spell_for_opt(const Recipe *recipe, const Target *target, GString *options) {
    GString *passes = g_string_new(OPENING);
    for (Part part = PART_MODULE; part < PART_COUNT; part++) {
        for (unsigned i = 0; i < recipe->parts[part].length; i++)
            step_spell_for_opt(&recipe->parts[part].genes[i], target, passes, options);
        if (part != PART_FUNCTIONS)
            g_string_append_printf(passes, ",%s", part == PART_MODULE ? CLOSING : LAST);
    }
    return g_string_free(passes, false);
}
