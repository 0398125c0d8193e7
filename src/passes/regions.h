/* Finds regions that repeat across a module, as the expansions of a macro do. A region is a run of
 * items that control enters only at the start, and leaves at the end or by jumps to one other
 * block: its side exit. */
#pragma once

#include "passes/listing.h"

enum { MOST_REGIONS = 48, MOST_INPUTS = 4, MOST_OUTPUTS = 2 };

/* Regions that differ only in their inputs. */
typedef struct {
    int length;
    int count;
    int starts[MOST_REGIONS];
    int saving; /* In instructions, if one function took their place. */
} Kin;

/* The most rewarding first. They may overlap each other. */
GArray *regions_find(const Listing *listing, int least_saving);

/* 0 if there are too few regions, or too many inputs or outputs. */
int kin_saving(const Listing *listing, const Kin *kin);

/* Whether an operand comes from outside and is not one constant in every region. */
bool kin_takes_input(const Listing *listing, const Kin *kin, int place, unsigned operand);

/* Whether any of the regions uses the value made at this place beyond itself. */
bool kin_gives_output(const Listing *listing, const Kin *kin, int place);

/* Whether the operand is a block that is the side exit of the region at `start`. */
bool kin_exits_by(const Kin *kin, int start, const Operand *operand);
