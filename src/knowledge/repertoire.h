/* A few recipes that complement each other, and the order to try them in on each kind of code. */
#pragma once

#include "ir/properties.h"
#include "recipe/recipe.h"

enum { MOST_RECIPES = 32 };

/* Code that is alike. */
typedef struct {
    Properties centre;
    unsigned count;
    unsigned order[MOST_RECIPES];
} Kindred;

typedef struct {
    GPtrArray *recipes; /* The first is the best by itself. */
    GArray *kindreds;
} Repertoire;

Repertoire repertoire_new(void);
void repertoire_clear(Repertoire *repertoire);

/* The position of the nearest. There must be one. */
unsigned repertoire_find_kindred(const Repertoire *repertoire, const Properties *properties);

/* Copies, the likeliest for this code first. The array owns them. */
GPtrArray *repertoire_suggest(const Repertoire *repertoire, const Properties *properties);
