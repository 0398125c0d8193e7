/* The places in a unit's unoptimised IR that a recipe can name, and how much each matters. */
#pragma once

#include "recipe/hints.h"

typedef enum { SPOT_FUNCTION, SPOT_SITE, SPOT_LOOP, SPOT_CHOICE } SpotKind;

typedef struct {
    SpotKind kind;
    char *name;     /* A function's as a word, a site's (sites.h), or a hint's (hints.h). */
    double heat;    /* Roughly the operations that a decision here can touch. */
    bool is_simple; /* A loop that has one exit and calls nothing, as a vectoriser needs. */
} Spot;

GArray *spots_new(void);

/* By the profile that the IR carries; places that never ran are left out. Without one, every
 * function is taken to run once. */
GArray *spots_list(LLVMModuleRef module, bool has_profile);
