/* isl's sets of integer points, or of pairs of points, in terms of affine.h. They belong to their
 * realm. Once that is spent, every question is answered with false. */
#pragma once

#include "loops/algebra/affine.h"
#include "loops/algebra/realm.h"

#include <isl/set.h>

typedef struct {
    Realm *realm;
    isl_set *raw;
    unsigned depth; /* Of one point. */
} Set;

Set set_universe(Realm *realm, unsigned sizes, unsigned depth);

/* None of the points of the same kind. */
Set set_none(Set like);

/* A copy that lives in its realm, for a list or a table. */
Set *set_stored(Set set);

/* The part where the form is not negative; is negative; is zero. */
Set set_where(Set set, Affine bound);
Set set_where_negative(Set set, Affine form);
Set set_where_zero(Set set, Affine form);

Set set_and(Set a, Set b);
Set set_or(Set a, Set b);
Set set_minus(Set a, Set b);

/* The points that are mapped into the set. */
Set set_pull(Set set, const Mapping *mapping);

/* The same for pairs: the mapping may use the symbols of both points. */
Set set_pull_pairs(Set set, const Mapping *mapping);

Set set_pairs(Set first, Set second);
Set set_of_firsts(Set pairs);

/* The points, of so many dimensions, that it is mapped to. */
Set set_image(Set set, const Mapping *mapping, unsigned depth);

/* With its other dimensions free. */
Set set_shadow(Set set, Dims kept);

/* For one value of a size, on which the result does not depend. */
Set set_given(Set set, unsigned symbol, int64_t value);

/* With only so many sizes, which must be all that it depends on. */
Set set_narrow(Set set, unsigned sizes);

/* As simple a set as is equal to it within the context. */
Set set_gist(Set set, Set context);

/* A convex set that holds it. */
Set set_hull(Set set);

bool set_is_empty(Set set);
bool set_is_subset(Set a, Set b);
bool set_equal(Set a, Set b);

/* Whether bounds alone describe it, without any stride. */
bool set_is_plain(Set set);

/* A bit for each symbol that it depends on. */
uint64_t set_symbols(Set set);

/* False if the form has no least value on it. */
bool set_least(Set set, Affine form, int64_t *least);

/* Exact for a plain set. Otherwise it holds in more places. */
Condition set_condition(Set set);

/* Convex Sets that do not overlap. */
GPtrArray *set_pieces(Set set);

Region region_add(Realm *realm, Region region, Affine bound);
