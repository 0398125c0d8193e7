/* The sequences that a search may propose, and how likely each symbol is to help where. */
#pragma once

#include "support/random.h"
#include "support/sequence.h"

typedef struct {
    uint16_t kind;
    uint8_t choices[GENE_PARAMETERS]; /* Values of each parameter, not counting "unset". */
    unsigned early;                   /* Its weight in the first two thirds of a sequence. */
    unsigned late;                    /* Its weight in the rest. */
} Symbol;

typedef struct {
    GArray *symbols; /* Symbol. At least one has a weight early, and one late. */
    unsigned longest;
} Space;

Space *space_new(unsigned longest);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* A gene for position `at` of a sequence of `length`, with some of its parameters set. */
Gene space_draw_gene(const Space *space, GRand *random, unsigned at, unsigned length);

Sequence space_draw_sequence(const Space *space, GRand *random, unsigned length);

/* Gives one parameter another value. False if the gene has none in this space. */
bool space_vary_gene(const Space *space, GRand *random, Gene *gene);
