/* The sequences that a search may propose, and what is known about which edits help. */
#pragma once

#include "search/rules.h"
#include "support/random.h"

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
    GArray *positions;  /* unsigned, by kind: that of its symbol plus one, or 0. */
    GArray *letters;    /* Gene: each symbol that has a weight, with no parameter set. */
    GArray *favourites; /* Favourite, the most rewarding first. */
    GArray *openings;   /* Sequence: whole ones that are often good, the likeliest first. */
    unsigned length;    /* Of the strings of letters that the papers' searches move among. */
    unsigned longest;
    Rules rules;
    unsigned early, late; /* The sums of the weights. */
    bool is_of_strings;   /* It holds nothing else, and searches in it are told trails. */
} Space;

Space *space_new(unsigned length, unsigned longest);
void space_add_symbol(Space *space, const Symbol *symbol);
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

/* Moves one gene of a sequence that is not empty. */
void space_shift_gene(GRand *random, Sequence *sequence);

/* Gives one parameter another value. False if the gene has none in this space. */
bool space_vary_gene(const Space *space, GRand *random, Gene *gene);

static inline Gene space_letter(const Space *space, unsigned index) {
    return g_array_index(space->letters, Gene, index);
}

/* How many letters a search may add to its start. */
static inline unsigned space_room(const Space *space, const Sequence *start) {
    return MIN(space->length, space->longest - MIN(space->longest, start->length));
}

/* Letters with equal chances; within the rules, unless they allow next to nothing. */
Sequence space_draw_string(const Space *space, GRand *random, unsigned length);

/* Puts another letter in one position, if there is another. */
void space_mutate(const Space *space, GRand *random, Sequence *sequence, unsigned at);
