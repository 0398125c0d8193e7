/* What experience says is worth trying first, written as a lock would write it. Each table ends
 * with a row without text, and lists the most rewarding first. */
#pragma once

#include "recipe/recipe.h"
#include "search/space.h"
#include "support/target.h"

typedef struct {
    Family families;
    const char *text;
} Prior;

typedef struct {
    Part part;
    Family families;
    Zone zone;
    const char *step;
} PriorEdit;

extern const Prior PRIOR_KNOBS[];         /* The first that applies goes with every start. */
extern const Prior PRIOR_UNITS[];         /* Recipes without knobs. */
extern const char PRIOR_TEMPLATES[];      /* A whole recipe, for C++. */
extern const char PRIOR_DEAR_OUTLINING[]; /* A knob and a step, for starts_fit. */
extern const char PRIOR_LAST_STEP[];      /* Of every start's module steps, likewise. */
extern const Prior PRIOR_COUNTED_UNITS[]; /* Recipes without knobs, for fewer operations. */
extern const Prior PRIOR_FUNCTIONS[];     /* Steps that complement each other. */
extern const Prior PRIOR_STRINGS[];       /* Likewise, in the classic pool's letters. */
extern const PriorEdit PRIOR_EDITS[];

/* What the stock pipeline and the back end do to a function after inlining. */
extern const char STOCK_FUNCTION[];

/* The line that leaves the back end as clang has it. */
extern const char STOCK_KNOBS[];

/* For programs that are measured by running them: their knobs, the module steps to choose among
 * (the first guess first, and ending with NULL), and the names of the knobs for size that can bear
 * on speed, or that matter most to size. */
extern const char SPEED_KNOBS[];
extern const char *const PRIOR_PIPELINES[];
extern const char PRIOR_SPEED_KNOBS[];
extern const char PRIOR_SIZE_KNOBS[];

/* Options that often make the stock pipeline's code smaller. */
extern const char PRIOR_SIZE_OPTIONS[];

/* Settings of knobs that are often good for speed. */
extern const char PRIOR_FAST_KNOBS[];
