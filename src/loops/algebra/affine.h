/* Affine forms in a nest's counters and sizes, and conditions made of them. Plain values. */
#pragma once

#include <stdint.h>

/* The symbols: counters, the outermost first; those of a second point; and sizes. */
enum {
    MOST_DEPTH = 7,
    FIRST_SIZE = 2 * MOST_DEPTH,
    MOST_SIZES = 26,
    SYMBOLS = FIRST_SIZE + MOST_SIZES,
    NO_DIM = MOST_DEPTH,
};

/* A set of counters, or of the dimensions that they are mapped to. */
typedef unsigned Dims;

#define DIM(dim) (1U << (dim))
#define FOR_EACH_DIM(dim, dims)                                                                    \
    for (unsigned dim = 0; (dim) < MOST_DEPTH; (dim)++)                                            \
        if ((dims) & DIM(dim))

static inline Dims dims_below(unsigned depth) {
    return DIM(depth) - 1;
}

static inline unsigned dims_count(Dims dims) {
    return (unsigned)__builtin_popcount(dims);
}

/* NO_DIM for none. */
static inline unsigned dims_first(Dims dims) {
    return (unsigned)__builtin_ctz(dims | DIM(NO_DIM));
}

typedef struct {
    int64_t of[SYMBOLS];
    int64_t constant;
} Affine;

/* A form for each counter. */
typedef struct {
    Affine of[MOST_DEPTH];
} Mapping;

/* Where none of the bounds is negative. */
typedef struct {
    unsigned count;
    Affine *bounds;
} Region;

#define FOR_EACH_BOUND(bound, region)                                                              \
    for (const Affine *bound = (region).bounds;                                                    \
         (bound) && (bound) < (region).bounds + (region).count; (bound)++)

/* In any of the regions. */
typedef struct {
    unsigned count;
    Region *regions;
} Condition;

Affine affine_constant(int64_t constant);
Affine affine_symbol(unsigned symbol);

/* a + factor * b */
Affine affine_add(Affine a, int64_t factor, Affine b);
Affine affine_scale(int64_t factor, Affine a);
Affine affine_plus(Affine a, int64_t constant);

bool affine_equal(const Affine *a, const Affine *b);
bool affine_is_constant(const Affine *a);
Dims affine_dims(const Affine *a);

/* With each counter replaced by its form. */
Affine affine_map(Affine a, const Mapping *mapping);

/* The same form of the second point. */
Affine affine_primed(Affine a);

/* What `dim`, whose factor is 1 or -1, must be for the form to be 0. */
Affine affine_solve(Affine a, unsigned dim);

/* Whether the region also has the opposite of this bound. */
bool region_is_tight(Region region, const Affine *bound);

Mapping mapping_identity(void);
Mapping mapping_primed(Mapping mapping);
