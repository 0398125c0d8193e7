/* Applies a recipe to IR, as a route of legs. A search walks the same legs through its state graph
 * that a replay runs in one go. */
#pragma once

#include "ir/machine.h"
#include "recipe/recipe.h"

typedef enum {
    ROUTE_WHOLE,        /* From unoptimised IR to what the back end takes. */
    ROUTE_TO_FUNCTIONS, /* The same, stopping before the functions' own steps. */
    ROUTE_SLICE,        /* Only the common function steps, for a slice cut at that point. */
} Extent;

typedef enum { LEG_OPEN, LEG_STEP, LEG_CLOSE, LEG_FUNCTIONS, LEG_LAST } LegKind;

enum { MOST_LEGS = 2 * SEQUENCE_CAPACITY + LEG_LAST };

typedef struct {
    Machine *machine;
    const Recipe *recipe;
    unsigned length;
    Hash keys[MOST_LEGS]; /* Legs with equal keys do the same to equal IR. */
    LegKind kinds[MOST_LEGS];
    const Gene *genes[MOST_LEGS];
} Route;

/* The route borrows both. */
Route route_plan(Machine *machine, const Recipe *recipe, Extent extent);
bool route_run_leg(const Route *route, unsigned leg, LLVMModuleRef module, GError **error);

/* Runs the whole route, and verifies the result. */
bool recipe_apply(Machine *machine, LLVMModuleRef module, const Recipe *recipe, GError **error);

/* The route with only LLVM's own passes and the common function steps, as `opt -passes=` spells it.
 * Appends the steps' options to `options`. The caller frees it. */
char *recipe_spell_for_opt(const Recipe *recipe, const Target *target, GString *options);
