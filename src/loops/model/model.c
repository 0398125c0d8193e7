/* The context has the innermost loops run at least once, which makes most domains convex. Smaller
 * cases are left to the original loops. */
#include "loops/model/model.h"

#include "loops/model/arrays.h"
#include "loops/model/dependences.h"
#include "loops/model/statements.h"

GPtrArray *statement_accesses(const Statement *statement) {
    GPtrArray *accesses = realm_list(statement->domain.realm);
    g_ptr_array_add(accesses, (void *)statement->target);
    term_collect(statement->value, TERM_ELEMENT, accesses);
    return accesses;
}

unsigned statement_weight(const Statement *statement) {
    Condition condition = set_condition(statement->domain);
    unsigned loose = FIRST_SIZE;
    for (unsigned i = 0; i < condition.count; i++)
        FOR_EACH_BOUND (bound, condition.regions[i])
            loose -= loose && region_is_tight(condition.regions[i], bound) && affine_dims(bound);
    return (statement->moment.level->depth * SYMBOLS + loose) * G_MAXUINT16 +
           term_size(statement->value);
}

bool model_decline(Model *model, const char *reason) {
    model->reason = model->reason ? model->reason : reason;
    return false;
}

Set model_localise(Model *model, Set set) {
    FOR_EACH_ITEM (const Input, input, model->nest->inputs)
        if (input->kind == INPUT_FLAG)
            set = set_given(set, input->symbol, model->shape.of[input->symbol - FIRST_SIZE]);
    set = set_narrow(set, model->nest->sizes);
    model->symbols |= set_symbols(set);
    return set;
}

static Set points_of(Model *model, const Block *block) {
    Set points = model_localise(model, block ? block->domain : model->nest->universe);
    FOR_EACH_DIM (dim, dims_below(points.depth) & ~dims_below(block ? block->level->depth : 0))
        points = set_where_zero(points, affine_symbol(dim));
    return points;
}

Set model_domain(Model *model, const Block *block) {
    if (!g_hash_table_contains(model->domains, block)) {
        Set domain = set_and(points_of(model, block), model->assumed);
        g_hash_table_insert(model->domains, (void *)block, set_stored(domain));
    }
    return *(const Set *)g_hash_table_lookup(model->domains, block);
}

/* The sizes that are at least 0; and if `limit` is not 0, no more than that. */
static Set natural_sizes(const Model *model, int64_t limit) {
    Set sizes = set_narrow(model->nest->universe, model->nest->sizes);
    FOR_EACH_ITEM (const Input, input, model->nest->inputs) {
        if (input->kind != INPUT_SIZE)
            continue;
        sizes = set_where(sizes, affine_symbol(input->symbol));
        if (limit)
            sizes = set_where(sizes,
                              affine_add(affine_constant(limit), -1, affine_symbol(input->symbol)));
    }
    return sizes;
}

static void exclude(Model *model, Set *breaches, Set points, Affine bound, Set usual) {
    Set breach = set_and(set_where_negative(points, bound), usual);
    if (!set_is_empty(breach))
        *breaches = set_or(*breaches, set_shadow(breach, 0));
    for (unsigned symbol = FIRST_SIZE; symbol < SYMBOLS; symbol++)
        model->symbols |= (uint64_t)(bound.of[symbol] != 0) << symbol;
}

/* The sizes for which some number would wrap. */
static Set find_breaches(Model *model, Set usual) {
    Set breaches = set_none(usual);
    FOR_EACH_ITEM (const Demand, demand, model->nest->demands) {
        Set points = points_of(model, demand->block);
        if (set_is_empty(points))
            continue;
        points = set_and(points, model_localise(model, demand->where));
        Affine bound;
        if (polynomial_to_affine(&demand->bound, &bound))
            exclude(model, &breaches, points, bound, usual);
        else if (!set_is_empty(points))
            g_ptr_array_add(model->demands, NEW(model->realm, Case, points, demand->bound));
    }
    FOR_EACH_ITEM (const Block, block, model->nest->blocks)
        for (int sign = -1; block->block == block->level->header && sign <= 1; sign += 2)
            exclude(model, &breaches, points_of(model, block),
                    affine_add(affine_constant(2 * model->limit), sign,
                               affine_symbol(block->level->depth - 1)),
                    usual);
    return breaches;
}

static bool find_context(Model *model) {
    Set usual = natural_sizes(model, model->limit);
    Set context = set_minus(usual, find_breaches(model, usual));
    unsigned deepest = 0;
    for (unsigned depth = model->nest->depth; depth > 1 && !deepest; depth--) {
        FOR_EACH_ITEM (const Block, block, model->nest->blocks) {
            if (block->block != block->level->latch || block->level->depth != depth)
                continue;
            Set runs = set_and(context, set_shadow(points_of(model, block), 0));
            if (set_is_plain(runs) && !set_is_empty(runs)) {
                context = runs;
                deepest = depth;
            }
        }
    }
    FOR_EACH_ITEM (const Case, demand, model->demands)
        model->symbols |= polynomial_symbols(&demand->value);
    model->context = set_gist(context, usual);
    model->assumed = set_and(model->context, natural_sizes(model, 0));
    return (deepest && set_is_plain(model->context)) ||
           model_decline(model, "its inner loops do not run, or its counters may wrap");
}

Model *model_build(Nest *nest, const Shape *shape, bool reassociates_anyway) {
    Realm *realm = nest->realm;
    Model *model = NEW(realm, Model, nest, realm, *shape, .limit = nest_limit(nest),
                       .demands = realm_list(realm), .domains = realm_table(realm),
                       .arrays = realm_list(realm), .statements = realm_list(realm),
                       .dependences = realm_list(realm), .reason = nest->reason);
    realm_renew(realm);
    GHashTable *accesses = !model->reason && find_context(model) ? arrays_find(model) : NULL;
    if (accesses && statements_find(model, accesses, reassociates_anyway))
        dependences_find(model);
    model->symbols &= ~((UINT64_C(1) << FIRST_SIZE) - 1);
    if (realm_is_spent(realm))
        model->reason = "its dependences are too intricate";
    return model;
}
