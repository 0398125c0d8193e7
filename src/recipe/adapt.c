/* Compares the fingerprints in a recipe with those of the source as it is now. */
#include "recipe/adapt.h"

#include "ir/fingerprint.h"
#include "recipe/starts.h"

GHashTable *fingerprints_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void fingerprints_add(GHashTable *fingerprints, const char *function, Hash fingerprint) {
    g_hash_table_insert(fingerprints, g_strdup(function),
                        g_memdup2(&fingerprint, sizeof fingerprint));
}

Hash fingerprints_get(GHashTable *fingerprints, const char *function) {
    const Hash *fingerprint = g_hash_table_lookup(fingerprints, function);
    return fingerprint ? *fingerprint : 0;
}

GHashTable *fingerprints_of(LLVMModuleRef module) {
    GHashTable *fingerprints = fingerprints_new();
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            fingerprints_add(fingerprints, value_name(function), fingerprint_function(function));
    return fingerprints;
}

void recipe_forget_gone(Recipe *recipe, GHashTable *fingerprints) {
    g_autoptr(Words) gone = words_new();
    FOR_EACH_NODE (node, recipe->functions)
        if (((const FunctionPlan *)g_tree_node_value(node))->fingerprint &&
            !fingerprints_get(fingerprints, g_tree_node_key(node)))
            words_add(gone, g_tree_node_key(node));
    for (const char *const *name = words_of(gone); *name; name++)
        g_tree_remove(recipe->functions, *name);
}

void recipe_adapt(Recipe *recipe, GHashTable *fingerprints) {
    Sequence stock = starts_stock_function();
    bool is_stock = starts_runs_stock(recipe);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, fingerprints);
    for (void *name, *fingerprint; g_hash_table_iter_next(&iterator, &name, &fingerprint);)
        if (recipe_plan(recipe, name)->fingerprint != *(Hash *)fingerprint)
            recipe_set_steps(recipe, name, is_stock ? NULL : &stock);
}
