/* One step of a register tile, and the memory that it works on. */
#pragma once

#include "loops/code/control.h"
#include "loops/plan/plan.h"

/* Where an array lies. An element is at the sum, over its subscripts, of
 * (sign * (subscript - shift) - origin) * stride. */
typedef struct {
    LLVMValueRef pointer;
    int64_t signs[MOST_DEPTH], shifts[MOST_DEPTH];
    Index origins[MOST_DEPTH], strides[MOST_DEPTH];
    /* For a scalar: */
    const Term *usual; /* An element that has room in every lane of every tile. */
    Index sides[MOST_DEPTH], corners[MOST_DEPTH]; /* Of its scope. */
} Home;

/* A pack's memory: for each panel two marks, between which it is filled, and then the panels. */
typedef struct {
    const Pack *pack;
    LLVMValueRef marks, panels;
    Index count;  /* Of panels. */
    Index length; /* Of one, in elements. */
    int64_t row;  /* Elements from one register to the next, if it is lengthwise. */
    Index origin; /* Of the first panel, in the pack's dim. */
} Shelf;

/* All that the code of one part works with. */
typedef struct {
    const Code *code;
    const Plan *plan;
    const LLVMValueRef *inputs;
    Home *homes; /* By array. */
    GPtrArray *shelves;
    LLVMValueRef sink; /* What is read and written in place of an element that is masked. */
    unsigned copies;   /* How many times more the code may be unrolled. */
} Scene;

/* A register of the tile: a byte for each dim. */
typedef uint64_t Spot;

typedef struct {
    const Shelf *shelf;
    LLVMValueRef pointer;
    Index origin; /* Along the stream. */
} Panel;

typedef struct {
    const Scene *scene;
    Box box;
    unsigned counts[MOST_DEPTH];
    unsigned vector, lanes;
    bool descends;

    /* What is known to hold throughout the box, unless it is seen not to. */
    bool knows_frame;  /* The chore's bounds that do not involve the stream. */
    bool knows_stream; /* The others. */
    bool knows_room;
    const Index *limit; /* Lanes beyond this are masked; may be NULL. */
    const Term *arm;    /* That cases which have it take; may be NULL. */

    GPtrArray *held;   /* See held.h; may be NULL. */
    GArray *transfers; /* See rows.h; may be NULL. */

    /* Along a clean stream. */
    GHashTable *steady; /* Values. */
    GHashTable *panels; /* By operand. */
    GHashTable *cells;  /* The slots of promoted targets. */
    bool prefetches;
} Step;

/* With the whole tile at the box's low corner, and the stream's span as it is. */
Step step_of_tile(const Scene *scene, const Box *box);

/* The same at one count of the stream, with so many vectors along it; or with 0, a scalar. */
Step step_at_count(Step step, Index count, unsigned vectors);

/* As the chore sees it: without the dims that it has settled. */
Step step_for_chore(Step step, const Chore *chore);

/* Spots go with the vector's dim fastest, and otherwise in the loops' order. False after the last.
 */
bool spot_next(const Step *step, Dims dims, Spot *spot);

#define FOR_EACH_SPOT(spot, step, dims)                                                            \
    for (Spot spot = 0, spot##_on = 1; spot##_on; spot##_on = spot_next(step, dims, &(spot)))

static inline unsigned spot_along(Spot spot, unsigned dim) {
    return (uint8_t)(spot >> CHAR_BIT * dim);
}

Spot spot_within(Spot spot, Dims dims);

/* The counts that one register holds; that one of its lanes does. */
Box spot_box(const Step *step, Spot spot);
Box lane_box(const Step *step, Spot spot, unsigned lane);

/* The step's, if something varies with these dims; otherwise 1. */
unsigned step_lanes(const Step *step, Dims dims);

/* A form's value in each lane, of the given integer type. */
LLVMValueRef step_count_lanes(const Step *step, Spot spot, const Affine *form, LLVMTypeRef type);

/* Where a condition on something that varies with `dims` holds. `is_implied` says that it follows
 * from the chore's bounds. */
LLVMValueRef step_mask(const Step *step, Spot spot, Condition condition, Dims dims,
                       bool is_implied);

/* The bounds that involve the stream, or the others. */
Region region_part(const Plan *plan, Region region, bool of_stream);
