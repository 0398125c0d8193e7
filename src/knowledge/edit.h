/* What a candidate changes in the best sequence so far, and in which circumstances. This is all
 * that the models know of it. */
#pragma once

#include "ir/properties.h"
#include "recipe/recipe.h"
#include "search/search.h"

typedef enum {
    ACTION_ADD,
    ACTION_DROP,
    ACTION_VARY,
    ACTION_REPLACE,
    ACTION_SHIFT,
    ACTION_REWRITE, /* Anything more. */
    ACTION_COUNT,
} Action;

/* In a sequence, by its pivot (search/space.h). */
typedef enum { PLACE_EARLY, PLACE_NEAR, PLACE_BEFORE, PLACE_AFTER, PLACE_END, PLACE_COUNT } Place;

/* NOLINTNEXTLINE(cert-int09-c): two of these begin ranges. */
typedef enum {
    ASPECT_ALWAYS,
    ASPECT_TRIED,   /* The level of such edits that have failed since one gained. */
    ASPECT_PRESENT, /* The level of genes of its kind that were there. */
    ASPECT_PARAMETER,
    ASPECT_AFTER = ASPECT_PARAMETER + GENE_PARAMETERS, /* The kinds of its neighbours. */
    ASPECT_BEFORE,
    ASPECT_AMONG, /* It is one of the genes that a rewrite adds or drops. */
    ASPECT_PLACE,
    ASPECT_PROPERTY, /* Their levels. */
    ASPECT_COUNT = ASPECT_PROPERTY + PROPERTY_COUNT,
} Aspect;

/* As a kind, any; as a value, none. */
enum { BLANK = UINT8_MAX };

typedef struct {
    uint8_t action, kind;
    uint8_t values[ASPECT_COUNT];
    uint8_t among[ACTION_VARY][(BLANK + 1) / CHAR_BIT]; /* Sets of kinds: added, and dropped. */
} Edit;

/* Counts are known by level: 0, 1 to 2, 3 to 8, and so on by threes. */
enum { LEVEL_COUNT = 21 };
double level_least(unsigned level);

/* The circumstances of one search. */
typedef struct {
    Part part;
    Edit blank;
    bool pivots[BLANK];
    uint16_t tried[ACTION_COUNT][BLANK + 1];
} Situation;

Situation situation_new(Part part, const Properties *properties);
Edit situation_describe(const Situation *situation, const Sequence *from, const Sequence *to);

/* Describes a trial, and remembers how it went. */
Edit situation_note(Situation *situation, const Trial *leader, const Trial *trial);
