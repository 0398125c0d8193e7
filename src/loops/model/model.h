/* A nest as statements with affine domains and subscripts, for one value of each of its flags. */
#pragma once

#include "loops/model/term.h"

/* Values for some of a nest's sizes and flags. */
typedef struct {
    uint32_t given; /* A bit for each. */
    int64_t of[MOST_SIZES];
} Shape;

static inline bool shape_gives(const Shape *shape, unsigned symbol) {
    return shape->given >> (symbol - FIRST_SIZE) & 1;
}

/* A place in the nest's text. */
typedef struct {
    const Level *level;
    unsigned order;
} Moment;

typedef struct {
    const Term *target; /* An element. */
    const Term *value;
    Set domain; /* Convex. Counters that are deeper than its own are 0. */
    Moment moment;
    bool is_reduction; /* It adds to its target, in whatever order. */
} Statement;

/* Two accesses to one element, of which at least one writes. */
typedef struct {
    const Statement *from, *to;
    const Term *source, *sink;
    Set pairs;       /* The earlier point first. */
    bool is_relaxed; /* Both are reductions, so either may come first. */
} Dependence;

typedef struct {
    Nest *nest;
    Realm *realm;
    Shape shape;
    uint64_t symbols; /* The sizes that it relies on. Each must be from 0 to `limit`. */
    int64_t limit;
    Set context;        /* What else must be true of them. */
    Set assumed;        /* That, and that none is negative. */
    GPtrArray *demands; /* Cases that must not be negative, and are not affine. */
    GHashTable *domains;
    GPtrArray *arrays;
    GPtrArray *statements; /* In the order of the text. */
    GPtrArray *dependences;
    const char *reason; /* Why there is no model, or NULL. */
} Model;

/* The shape must give every flag. Sizes that it gives as 1 are taken to be so in addresses. */
Model *model_build(Nest *nest, const Shape *shape, bool reassociates_anyway);

/* Its target, and then what it reads other than that. */
GPtrArray *statement_accesses(const Statement *statement);

/* Greater for one in more loops; then for one that runs in more dimensions; then for one that does
 * more. */
unsigned statement_weight(const Statement *statement);

/* The rest is for this folder. */
bool model_decline(Model *model, const char *reason);

/* One of the nest's sets, under the model's flags. */
Set model_localise(Model *model, Set set);

/* Under its context, with deeper counters at 0. */
Set model_domain(Model *model, const Block *block);
