/* The decisions that a search makes for a program. Each is a factor with a few levels, and level 0
 * of all of them together is the first guess. */
#pragma once

#include "tune/program/arena.h"

typedef enum {
    FACTOR_START,     /* A unit's recipe is the one found for it alone, or the stock pipeline's. */
    FACTOR_PIPELINE,  /* Which steps take the whole unit. */
    FACTOR_PROFILE,   /* Whether they are given the profile. */
    FACTOR_SMALL,     /* How much of the cold code is compiled for size. */
    FACTOR_FAST,      /* How much of the hot code is compiled for speed. */
    FACTOR_PROCESSOR, /* Whose costs it is compiled for. */
    FACTOR_OPTION,    /* A parameter of the stock pipeline. */
    FACTOR_KNOB,
    FACTOR_SITE,
    FACTOR_HINT,
    FACTOR_STEPS, /* A function's own. */
    FACTOR_NESTS, /* Some nests have their variants, or are left alone. */
} FactorKind;

/* Of FACTOR_SMALL and FACTOR_FAST, besides 0. */
enum { TEMPER_LEVELS = 7 };

/* Among the parameters of the stock pipeline. */
enum { OPTION_READS_MARKS, FIRST_OPTION };

typedef struct {
    FactorKind kind;
    unsigned levels;
    double reach;   /* The size of a likely effect. */
    unsigned which; /* The parameter, the knob, the HintKind, or whether nests are sure to gain. */
    const Unit *unit;            /* NULL for all that the search may change. */
    char *name;                  /* Of the site, loop, choice or function. */
    GArray *steps;               /* Sequence: for each level but 0. */
    GPtrArray *units, *variants; /* For each of its nests: the Unit, and an array of Variant. */
} Factor;

typedef struct {
    const Arena *arena;
    const GPtrArray *profiles; /* From rehearse. */
    GArray *all;
    GPtrArray *spots;  /* For each unit. */
    GPtrArray *open;   /* The Units that the search may change. */
    double heat;       /* Of the whole run. */
    bool starts_alone; /* Level 0 of FACTOR_START is the recipe found alone. */
} Factors;

/* Units' `best` are the recipes found for them alone, where there are any. */
Factors *factors_new(const Arena *arena, const GPtrArray *profiles);
void factors_free(Factors *factors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Factors, factors_free)

/* The step of FACTOR_PROCESSOR. */
#define PROCESSOR_STEP "retune"

/* Lets a function take these steps, as one more level. */
void factors_offer_steps(Factors *factors, const Unit *unit, const char *function,
                         const Sequence *steps);

/* Borrows the variants. All the nests that are sure to gain are one factor. */
void factors_offer_nest(Factors *factors, const Unit *unit, GArray *variants, bool is_sure);

bool factors_have_nests(const Factors *factors);

/* Levels to try before any search, the first guess first. Each has room for one more factor, and
 * the caller frees it. */
GPtrArray *factors_list_openings(const Factors *factors);

/* As from arena_new_recipes. `levels` has one for each factor, or is NULL for zeros. */
GPtrArray *factors_spell(const Factors *factors, const uint8_t *levels);

/* What a level other than 0 means. The caller frees it. */
char *factors_describe(const Factors *factors, unsigned index, unsigned level);
