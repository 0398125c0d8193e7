/* A schedule: a sequence of moves, which are the steps for one nest. In a Gene, `kind` is a Move.
 */
#pragma once

#include "loops/algebra/affine.h"
#include "support/parameter.h"

typedef enum {
    MOVE_KEEP,
    MOVE_DISTRIBUTE,
    MOVE_FUSE,
    MOVE_PART,
    MOVE_SKEW,
    MOVE_INTERCHANGE,
    MOVE_TILE,
    MOVE_JAM,
    MOVE_VECTOR,
    MOVE_PACK,
    MOVE_PREFETCH,
    MOVE_UNROLL,
    MOVE_COUNT,
} Move;

typedef struct {
    const char *name;
    const char *summary;
    Parameter parameters[GENE_PARAMETERS]; /* All are numbers. A loop's, from 1, comes first. */
} MoveRow;

extern const MoveRow MOVES[MOVE_COUNT];

/* With the greatest listed values that are no greater than these; 0 leaves one unset. */
Gene move_make(Move move, double first, double second, double third);

/* 0 if it is unset. */
unsigned move_number(const Gene *gene, unsigned parameter);

/* Appends each move after a space. */
void schedule_write(const Sequence *schedule, GString *text);

/* Fails with ERROR_LOCK. */
bool schedule_read(const char *const *words, Sequence *schedule, GError **error);

enum { MOST_PARTS = 8, MOST_TILES = 8 };

typedef struct {
    unsigned dim;
    unsigned size;
} Tile;

/* What the moves ask for one part of a nest. */
typedef struct {
    unsigned skews[MOST_DEPTH][MOST_DEPTH]; /* How much of an outer dim is added to each. */
    unsigned order[MOST_DEPTH];             /* The outermost first. */
    Tile tiles[MOST_TILES];
    unsigned tile_count;
    unsigned counts[MOST_DEPTH]; /* Registers along each dim. */
    unsigned vector;             /* A dim, or NO_DIM. */
    unsigned lanes;
    Dims packs;
    unsigned lines_ahead;
    unsigned tiles_ahead;
    bool unrolls;
} Layout;

typedef enum { GROUP_USUALLY, GROUP_APART, GROUP_TOGETHER } Grouping;

typedef struct {
    unsigned kept; /* Outer loops that stay as they are. */
    Grouping grouping;
    Layout layouts[MOST_PARTS];
} Wishes;

void schedule_interpret(const Sequence *schedule, Wishes *wishes);
