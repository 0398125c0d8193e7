/* Recipes are thinned in place. */
#include "recipe/sieves.h"

#include "loops/variant.h"
#include "recipe/profile.h"

bool sieve_keeps(Sieve *sieve) {
    sieve->count++;
    return !sieve->kept || sieve->kept[sieve->count - 1];
}

void sift_functions(Recipe *recipe, Sieve *sieve) {
    for (const char *const *name = words_of(sieve->functions); *name; name++)
        if (!recipe_spares(recipe, *name) && !sieve_keeps(sieve))
            recipe_spare(recipe, *name);
}

static void sift_genes(Sequence *sequence, Sieve *sieve) {
    for (unsigned at = sequence->length; at-- > 0;)
        if (!sieve_keeps(sieve))
            sequence_remove(sequence, at, 1);
}

static void sift_values(Sequence *sequence, Sieve *sieve) {
    for (Gene *gene = sequence->genes; gene < sequence->genes + sequence->length; gene++)
        for (unsigned i = 0; i < GENE_PARAMETERS; i++)
            if (gene->values[i] && !sieve_keeps(sieve))
                gene->values[i] = 0;
}

static void sift_steps(Recipe *recipe, Sieve *sieve, void (*sift)(Sequence *, Sieve *)) {
    for (Part part = PART_MODULE; part < PART_COUNT; part++)
        sift(&recipe->parts[part], sieve);
    FOR_EACH_NODE (node, recipe->functions) {
        const FunctionPlan *plan = g_tree_node_value(node);
        if (plan->steps)
            sift(plan->steps, sieve);
    }
}

static void sift_tree(GTree *tree, Sieve *sieve) {
    g_autoptr(Words) dropped = words_new();
    FOR_EACH_NODE (node, tree)
        if (!sieve_keeps(sieve))
            words_add(dropped, g_tree_node_key(node));
    for (const char *const *key = words_of(dropped); *key; key++)
        g_tree_remove(tree, *key);
}

void sift_decisions(Recipe *recipe, Sieve *sieve) {
    sift_genes(&recipe->parts[PART_KNOBS], sieve);
    sift_steps(recipe, sieve, sift_genes);
    sift_tree(recipe->inlining, sieve);
    sift_tree(recipe->hints, sieve);
    for (unsigned i = recipe->nests->len; i-- > 0;)
        if (!sieve_keeps(sieve))
            g_array_remove_index(recipe->nests, i);
    g_autoptr(GTree) none = profile_new();
    if (g_tree_nnodes(recipe->profile) && !sieve_keeps(sieve))
        recipe_set_profile(recipe, none);
}

void sift_parameters(Recipe *recipe, Sieve *sieve) {
    sift_steps(recipe, sieve, sift_values);
}

static bool drop_last(Sequence *sequence, const Sequence *culprit) {
    for (unsigned at = sequence->length; culprit->length && at-- > 0;)
        if (sequence->genes[at].kind == culprit->genes[culprit->length - 1].kind)
            sequence_remove(sequence, at, 1);
    return culprit->length > 0;
}

static bool drop_from_functions(Recipe *recipe, const Recipe *culprit, const Words *functions) {
    bool has_dropped = false;
    for (const char *const *name = words_of(functions); *name; name++) {
        Sequence steps = *recipe_steps(recipe, *name);
        if (!recipe_spares(culprit, *name) && drop_last(&steps, recipe_steps(culprit, *name))) {
            recipe_set_steps(recipe, *name, &steps);
            has_dropped = true;
        }
    }
    return has_dropped;
}

bool recipe_drop_culprit(Recipe *recipe, const Recipe *culprit, const Words *functions) {
    return drop_last(&recipe->parts[PART_KNOBS], &culprit->parts[PART_KNOBS]) ||
           drop_last(&recipe->parts[PART_FINISH], &culprit->parts[PART_FINISH]) ||
           drop_from_functions(recipe, culprit, functions) ||
           drop_last(&recipe->parts[PART_MODULE], &culprit->parts[PART_MODULE]);
}
