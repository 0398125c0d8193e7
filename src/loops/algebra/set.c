/* isl consumes its arguments, so each call here is given copies. */
#include "loops/algebra/set.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/map.h>
#include <isl/space.h>
#include <isl/val.h>

static void free_raw(void *raw) {
    isl_set_free(raw);
}

static Set keep(Set like, isl_set *raw) {
    return (Set){like.realm, realm_adopt(like.realm, raw, free_raw), like.depth};
}

static isl_set *copy(Set set) {
    return isl_set_copy(set.raw);
}

static unsigned count_of(isl_size size) {
    return size < 0 ? 0 : (unsigned)size;
}

Set set_universe(Realm *realm, unsigned sizes, unsigned depth) {
    isl_space *space = isl_space_set_alloc(realm_context(realm), sizes, depth);
    for (unsigned i = 0; i < sizes; i++)
        space = isl_space_set_dim_name(space, isl_dim_param, i, (char[]){(char)('a' + i), 0});
    return keep((Set){realm, NULL, depth}, isl_set_universe(space));
}

Set set_none(Set like) {
    return keep(like, isl_set_empty(isl_set_get_space(like.raw)));
}

Set *set_stored(Set set) {
    return realm_copy(set.realm, &set, sizeof set);
}

static isl_space *space_of(Set set, unsigned dimensions) {
    return isl_space_add_dims(
        isl_space_set_from_params(isl_space_params(isl_set_get_space(set.raw))), isl_dim_set,
        dimensions);
}

static unsigned symbol_at(Set set, unsigned dimension) {
    return dimension < set.depth ? dimension : MOST_DEPTH + dimension - set.depth;
}

/* Takes the space. Counters that it lacks are 0. */
static isl_aff *form_in(Set set, isl_space *space, const Affine *a) {
    isl_ctx *context = realm_context(set.realm);
    unsigned dimensions = count_of(isl_space_dim(space, isl_dim_set));
    unsigned sizes = count_of(isl_space_dim(space, isl_dim_param));
    isl_aff *form = isl_aff_val_on_domain_space(space, isl_val_int_from_si(context, a->constant));
    for (unsigned i = 0; i < dimensions + sizes; i++) {
        bool is_size = i >= dimensions;
        int64_t factor = a->of[is_size ? FIRST_SIZE + i - dimensions : symbol_at(set, i)];
        if (factor)
            form = isl_aff_set_coefficient_val(form, is_size ? isl_dim_param : isl_dim_in,
                                               (int)(is_size ? i - dimensions : i),
                                               isl_val_int_from_si(context, factor));
    }
    return form;
}

static isl_aff *form_on(Set set, const Affine *a) {
    return form_in(set, isl_set_get_space(set.raw), a);
}

static isl_multi_aff *forms_in(Set set, unsigned from, const Mapping *mapping, unsigned to) {
    isl_multi_aff *forms = isl_multi_aff_zero(
        isl_space_map_from_domain_and_range(space_of(set, from), space_of(set, to)));
    for (unsigned i = 0; i < to; i++)
        forms = isl_multi_aff_set_aff(forms, (int)i,
                                      form_in(set, space_of(set, from), &mapping->of[i]));
    return forms;
}

Set set_where(Set set, Affine bound) {
    return keep(set,
                isl_set_add_constraint(copy(set), isl_inequality_from_aff(form_on(set, &bound))));
}

Set set_where_negative(Set set, Affine form) {
    return set_where(set, affine_add(affine_constant(-1), -1, form));
}

Set set_where_zero(Set set, Affine form) {
    return keep(set, isl_set_add_constraint(copy(set), isl_equality_from_aff(form_on(set, &form))));
}

Set set_and(Set a, Set b) {
    return keep(a, isl_set_intersect(copy(a), copy(b)));
}

Set set_or(Set a, Set b) {
    return keep(a, isl_set_coalesce(isl_set_union(copy(a), copy(b))));
}

Set set_minus(Set a, Set b) {
    return keep(a, isl_set_coalesce(isl_set_subtract(copy(a), copy(b))));
}

Set set_pull(Set set, const Mapping *mapping) {
    return keep(
        set, isl_set_preimage_multi_aff(copy(set), forms_in(set, set.depth, mapping, set.depth)));
}

Set set_pull_pairs(Set set, const Mapping *mapping) {
    return keep(set, isl_set_preimage_multi_aff(copy(set),
                                                forms_in(set, 2 * set.depth, mapping, set.depth)));
}

Set set_pairs(Set first, Set second) {
    return keep(first, isl_set_flat_product(copy(first), copy(second)));
}

Set set_of_firsts(Set pairs) {
    return keep(pairs, isl_set_project_out(copy(pairs), isl_dim_set, pairs.depth, pairs.depth));
}

Set set_image(Set set, const Mapping *mapping, unsigned depth) {
    return keep(
        (Set){set.realm, NULL, depth},
        isl_set_apply(copy(set), isl_map_from_multi_aff(forms_in(set, set.depth, mapping, depth))));
}

Set set_shadow(Set set, Dims kept) {
    isl_set *raw = copy(set);
    FOR_EACH_DIM (dim, dims_below(set.depth) & ~kept)
        raw = isl_set_eliminate(raw, isl_dim_set, dim, 1);
    return keep(set, isl_set_coalesce(raw));
}

Set set_given(Set set, unsigned symbol, int64_t value) {
    Set fixed = set_where_zero(set, affine_plus(affine_symbol(symbol), -value));
    return keep(set, isl_set_coalesce(
                         isl_set_eliminate(copy(fixed), isl_dim_param, symbol - FIRST_SIZE, 1)));
}

Set set_narrow(Set set, unsigned sizes) {
    return keep(set, isl_set_remove_dims(copy(set), isl_dim_param, sizes,
                                         count_of(isl_set_dim(set.raw, isl_dim_param)) - sizes));
}

Set set_gist(Set set, Set context) {
    return keep(set, isl_set_coalesce(isl_set_gist(copy(set), copy(context))));
}

Set set_hull(Set set) {
    return keep(set, isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(copy(set)))));
}

bool set_is_empty(Set set) {
    return isl_set_is_empty(set.raw) == isl_bool_true;
}

bool set_is_subset(Set a, Set b) {
    return isl_set_is_subset(a.raw, b.raw) == isl_bool_true;
}

bool set_equal(Set a, Set b) {
    return a.raw == b.raw || isl_set_is_equal(a.raw, b.raw) == isl_bool_true;
}

bool set_is_plain(Set set) {
    return isl_set_involves_locals(set.raw) == isl_bool_false ||
           set_is_subset(keep(set, isl_set_remove_divs(copy(set))), set);
}

uint64_t set_symbols(Set set) {
    uint64_t symbols = 0;
    for (unsigned dim = 0; dim < set.depth; dim++)
        symbols |= (uint64_t)(isl_set_involves_dims(set.raw, isl_dim_set, dim, 1) > 0) << dim;
    for (unsigned i = 0; i < count_of(isl_set_dim(set.raw, isl_dim_param)); i++)
        symbols |= (uint64_t)(isl_set_involves_dims(set.raw, isl_dim_param, i, 1) > 0)
                   << (FIRST_SIZE + i);
    return symbols;
}

/* Takes the value. */
static int64_t number_of(isl_val *value) {
    int64_t number = isl_val_get_num_si(value);
    isl_val_free(value);
    return number;
}

bool set_least(Set set, Affine form, int64_t *least) {
    isl_aff *raw = form_on(set, &form);
    isl_val *value = isl_set_min_val(set.raw, raw);
    bool exists = isl_val_is_int(value) == isl_bool_true;
    *least = exists ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    isl_aff_free(raw);
    return exists;
}

Region region_add(Realm *realm, Region region, Affine bound) {
    FOR_EACH_BOUND (old, region)
        if (affine_equal(old, &bound))
            return region;
    Region more = {region.count + 1, realm_adopt(realm, g_new(Affine, region.count + 1), g_free)};
    for (unsigned i = 0; i < more.count; i++)
        more.bounds[i] = i < region.count ? region.bounds[i] : bound;
    return more;
}

static Affine affine_of(Set set, isl_constraint *constraint) {
    Affine a = affine_constant(number_of(isl_constraint_get_constant_val(constraint)));
    for (unsigned dim = 0; dim < set.depth; dim++)
        a.of[dim] =
            number_of(isl_constraint_get_coefficient_val(constraint, isl_dim_set, (int)dim));
    for (unsigned i = 0; i < count_of(isl_constraint_dim(constraint, isl_dim_param)); i++)
        a.of[FIRST_SIZE + i] =
            number_of(isl_constraint_get_coefficient_val(constraint, isl_dim_param, (int)i));
    return a;
}

/* Takes the piece. */
static Region region_of(Set set, isl_basic_set *piece) {
    Region region = {};
    isl_constraint_list *constraints = isl_basic_set_get_constraint_list(piece);
    for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
        isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
        Affine bound = affine_of(set, constraint);
        region = region_add(set.realm, region, bound);
        if (isl_constraint_is_equality(constraint) == isl_bool_true)
            region = region_add(set.realm, region, affine_scale(-1, bound));
        isl_constraint_free(constraint);
    }
    isl_constraint_list_free(constraints);
    isl_basic_set_free(piece);
    return region;
}

static void free_pieces(void *pieces) {
    isl_basic_set_list_free(pieces);
}

/* Takes `raw`. */
static isl_basic_set_list *pieces_of(Set like, isl_set *raw) {
    return realm_adopt(like.realm, isl_set_get_basic_set_list(keep(like, raw).raw), free_pieces);
}

Condition set_condition(Set set) {
    isl_basic_set_list *pieces =
        pieces_of(set, isl_set_remove_redundancies(isl_set_coalesce(
                           isl_set_detect_equalities(isl_set_remove_divs(copy(set))))));
    Condition condition = {count_of(isl_basic_set_list_size(pieces))};
    condition.regions = realm_adopt(set.realm, g_new0(Region, condition.count + 1), g_free);
    for (unsigned i = 0; i < condition.count; i++)
        condition.regions[i] = region_of(set, isl_basic_set_list_get_at(pieces, (int)i));
    return condition;
}

GPtrArray *set_pieces(Set set) {
    isl_basic_set_list *pieces = pieces_of(set, isl_set_make_disjoint(isl_set_coalesce(copy(set))));
    GPtrArray *sets = realm_list(set.realm);
    for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
        Set piece = keep(set, isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, i)));
        if (!set_is_empty(piece))
            g_ptr_array_add(sets, set_stored(piece));
    }
    return sets;
}
