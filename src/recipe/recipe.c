/* Making, copying and editing recipes. */
#include "recipe/recipe.h"

#include "loops/variant.h"
#include "recipe/hints.h"
#include "recipe/profile.h"

const char *const PART_NAMES[PART_COUNT] = {"knobs", "module", "functions", "finish"};
const char *const INLINING_NAMES[] = {"default", "always", "never"};

static void plan_free(void *data) {
    FunctionPlan *plan = data;
    g_free(plan->steps);
    g_free(plan);
}

Recipe *recipe_new(void) {
    Recipe *recipe = g_new0(Recipe, 1);
    recipe->inlining = tree_of_names_new(NULL);
    recipe->functions = tree_of_names_new(plan_free);
    recipe->hints = hints_new();
    recipe->profile = profile_new();
    recipe->nests = variants_new();
    return recipe;
}

Recipe *recipe_copy(const Recipe *recipe) {
    Recipe *copy = recipe_new();
    memcpy(copy->parts, recipe->parts, sizeof copy->parts);
    FOR_EACH_NODE (node, recipe->inlining)
        g_tree_insert(copy->inlining, g_strdup(g_tree_node_key(node)), g_tree_node_value(node));
    FOR_EACH_NODE (node, recipe->functions) {
        const FunctionPlan *plan = g_tree_node_value(node);
        *recipe_plan(copy, g_tree_node_key(node)) = (FunctionPlan){
            plan->fingerprint, g_memdup2(plan->steps, sizeof(Sequence)), plan->is_spared};
    }
    FOR_EACH_NODE (node, recipe->hints)
        g_tree_insert(copy->hints, g_strdup(g_tree_node_key(node)),
                      g_memdup2(g_tree_node_value(node), sizeof(Gene)));
    recipe_set_profile(copy, recipe->profile);
    FOR_EACH_VARIANT (variant, recipe->nests)
        variants_add(copy->nests, variant);
    return copy;
}

void recipe_set_profile(Recipe *recipe, GTree *profile) {
    g_tree_unref(recipe->profile);
    recipe->profile = g_tree_ref(profile);
}

void recipe_free(Recipe *recipe) {
    g_tree_unref(recipe->inlining);
    g_tree_unref(recipe->functions);
    g_tree_unref(recipe->hints);
    g_array_unref(recipe->nests);
    g_tree_unref(recipe->profile);
    g_free(recipe);
}

void recipe_replace(Recipe **slot, Recipe *recipe) {
    g_clear_pointer(slot, recipe_free);
    *slot = recipe;
}

Inlining recipe_inlining(const Recipe *recipe, const char *site) {
    return (Inlining)GPOINTER_TO_UINT(g_tree_lookup(recipe->inlining, site));
}

void recipe_set_inlining(Recipe *recipe, const char *site, Inlining inlining) {
    if (inlining == INLINE_DEFAULT)
        g_tree_remove(recipe->inlining, site);
    else
        g_tree_insert(recipe->inlining, g_strdup(site), GUINT_TO_POINTER(inlining));
}

FunctionPlan *recipe_plan(Recipe *recipe, const char *function) {
    FunctionPlan *plan = g_tree_lookup(recipe->functions, function);
    if (!plan) {
        plan = g_new0(FunctionPlan, 1);
        g_tree_insert(recipe->functions, g_strdup(function), plan);
    }
    return plan;
}

const Sequence *recipe_steps(const Recipe *recipe, const char *function) {
    const FunctionPlan *plan = g_tree_lookup(recipe->functions, function);
    return plan && plan->steps ? plan->steps : &recipe->parts[PART_FUNCTIONS];
}

void recipe_set_steps(Recipe *recipe, const char *function, const Sequence *steps) {
    FunctionPlan *plan = recipe_plan(recipe, function);
    Sequence *copy = g_memdup2(steps, sizeof *steps);
    g_free(plan->steps);
    plan->steps = copy;
}

void recipe_spare(Recipe *recipe, const char *function) {
    recipe_set_steps(recipe, function, NULL);
    recipe_plan(recipe, function)->is_spared = true;
}

bool recipe_spares(const Recipe *recipe, const char *function) {
    const FunctionPlan *plan = g_tree_lookup(recipe->functions, function);
    return plan && plan->is_spared;
}

static void recipe_free_if_any(void *recipe) {
    if (recipe)
        recipe_free(recipe);
}

GPtrArray *recipes_new(unsigned count) {
    GPtrArray *recipes = g_ptr_array_new_with_free_func(recipe_free_if_any);
    g_ptr_array_set_size(recipes, (int)count);
    return recipes;
}
