/* Factors stay far from overflow, since polynomial.h limits what a nest may hold. */
#include "loops/algebra/affine.h"

#include <string.h>

Affine affine_constant(int64_t constant) {
    return (Affine){.constant = constant};
}

Affine affine_symbol(unsigned symbol) {
    Affine a = {};
    a.of[symbol] = 1;
    return a;
}

Affine affine_add(Affine a, int64_t factor, Affine b) {
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
        a.of[symbol] += factor * b.of[symbol];
    return affine_plus(a, factor * b.constant);
}

Affine affine_scale(int64_t factor, Affine a) {
    return affine_add((Affine){}, factor, a);
}

Affine affine_plus(Affine a, int64_t constant) {
    a.constant += constant;
    return a;
}

bool affine_equal(const Affine *a, const Affine *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

bool affine_is_constant(const Affine *a) {
    return affine_equal(a, &(Affine){.constant = a->constant});
}

Dims affine_dims(const Affine *a) {
    Dims dims = 0;
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++)
        dims |= a->of[dim] ? DIM(dim) : 0;
    return dims;
}

Affine affine_map(Affine a, const Mapping *mapping) {
    Affine mapped = a;
    memset(mapped.of, 0, MOST_DEPTH * sizeof *mapped.of);
    FOR_EACH_DIM (dim, affine_dims(&a))
        mapped = affine_add(mapped, a.of[dim], mapping->of[dim]);
    return mapped;
}

Affine affine_primed(Affine a) {
    memcpy(a.of + MOST_DEPTH, a.of, MOST_DEPTH * sizeof *a.of);
    memset(a.of, 0, MOST_DEPTH * sizeof *a.of);
    return a;
}

Affine affine_solve(Affine a, unsigned dim) {
    return affine_add(affine_symbol(dim), -a.of[dim], a);
}

bool region_is_tight(Region region, const Affine *bound) {
    Affine opposite = affine_scale(-1, *bound);
    FOR_EACH_BOUND (other, region)
        if (affine_equal(other, &opposite))
            return true;
    return false;
}

Mapping mapping_identity(void) {
    Mapping mapping;
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++)
        mapping.of[dim] = affine_symbol(dim);
    return mapping;
}

Mapping mapping_primed(Mapping mapping) {
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++)
        mapping.of[dim] = affine_primed(mapping.of[dim]);
    return mapping;
}
