/* A recipe: all the decisions for one unit. */
#pragma once

#include "support/error.h"
#include "support/sequence.h"
#include "support/words.h"

/* In the order that they take effect, but for the knobs, which act last. */
typedef enum {
    PART_KNOBS,
    PART_MODULE,    /* Steps on the whole unit, inlining among them. */
    PART_FUNCTIONS, /* Steps for each function that has none of its own. */
    PART_FINISH,    /* Steps on the whole unit again, just before the back end. */
    PART_COUNT,
} Part;

typedef enum { INLINE_DEFAULT, INLINE_ALWAYS, INLINE_NEVER } Inlining;

typedef struct {
    Hash fingerprint; /* Of the function as it was tuned. */
    Sequence *steps;  /* NULL: it takes PART_FUNCTIONS. */
    bool is_spared;   /* It is made `optnone`, to find which functions a fault needs. */
} FunctionPlan;

typedef struct {
    Sequence parts[PART_COUNT];
    GTree *inlining;  /* A site's name (sites.h) to its Inlining. */
    GTree *functions; /* A function's name to its FunctionPlan. */
    GTree *hints;     /* See hints.h. */
    GTree *profile;   /* See profile.h. */
    GArray *nests;    /* See loops/variant.h. */
} Recipe;

extern const char *const PART_NAMES[PART_COUNT];
extern const char *const INLINING_NAMES[];

Recipe *recipe_new(void);
Recipe *recipe_copy(const Recipe *recipe);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

/* An array of so many NULLs, that owns the recipes it is given. */
GPtrArray *recipes_new(unsigned count);

/* Frees *slot and puts `recipe` there. */
void recipe_replace(Recipe **slot, Recipe *recipe);

void recipe_set_profile(Recipe *recipe, GTree *profile);

Inlining recipe_inlining(const Recipe *recipe, const char *site);
void recipe_set_inlining(Recipe *recipe, const char *site, Inlining inlining);

/* Adds an empty plan if the function has none. */
FunctionPlan *recipe_plan(Recipe *recipe, const char *function);

/* The function's own steps, or else the common ones. */
const Sequence *recipe_steps(const Recipe *recipe, const char *function);

/* Copies `steps`; NULL gives the function the common ones again. */
void recipe_set_steps(Recipe *recipe, const char *function, const Sequence *steps);

void recipe_spare(Recipe *recipe, const char *function);
bool recipe_spares(const Recipe *recipe, const char *function);

/* Fails with ERROR_LOCK on anything that is not in our tables. Messages name `path`, and lines
 * counted from `first_line`. */
Recipe *recipe_parse(const char *text, const char *path, unsigned first_line, GError **error);

/* One line's words, after its keyword. Fails likewise. */
bool part_read(Part part, const char *const *words, Sequence *sequence, GError **error);

/* The caller frees these. */
char *recipe_format(const Recipe *recipe);
char *part_format(Part part, const Sequence *sequence);
