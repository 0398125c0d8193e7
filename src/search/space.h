/* The sequences that a search may propose, and what is known about which edits help. */
#pragma once

#include "support/random.h"
#include "support/sequence.h"

/* Places in a sequence, relative to its pivot: the last gene that changes the code so much that
 * what helps before it differs from what helps after. Without one, the pivot is the end. */
typedef enum {
    ZONE_EARLY,  /* Anywhere before the pivot. */
    ZONE_BEFORE, /* Just before it. */
    ZONE_AFTER,  /* Anywhere after it. */
    ZONE_PIVOT,  /* In its place. */
} Zone;

typedef struct {
    uint16_t kind;
    uint8_t choices[GENE_PARAMETERS]; /* Values of each parameter, not counting "unset". */
    unsigned early;                   /* Its weight in ZONE_EARLY. */
    unsigned late;                    /* Its weight in the other zones. */
    bool is_pivot;
} Symbol;

/* An edit that often helps. */
typedef struct {
    Zone zone;
    Gene gene;
} Favourite;

typedef struct {
    GArray *symbols;    /* Symbol. At least one has a weight early, and one late. */
    GArray *favourites; /* Favourite, the most rewarding first. */
    unsigned longest;
} Space;

Space *space_new(unsigned longest);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* The pivot's position, or the sequence's length. */
unsigned space_find_pivot(const Space *space, const Sequence *sequence);

/* A gene for a zone, with some of its parameters set. */
Gene space_draw_gene(const Space *space, GRand *random, Zone zone);

/* Puts a gene somewhere in a zone. False if the sequence is as long as it may be. */
bool space_place_gene(const Space *space, GRand *random, Sequence *sequence, Zone zone, Gene gene);

/* Draws a zone and a gene for it, and places that. */
bool space_add_gene(const Space *space, GRand *random, Sequence *sequence);

/* Gives one parameter another value. False if the gene has none in this space. */
bool space_vary_gene(const Space *space, GRand *random, Gene *gene);
