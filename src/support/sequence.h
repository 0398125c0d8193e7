/* A sequence of genes: what searches propose and what recipes are made of. A gene names a row of
 * some table and picks a value for each of that row's parameters. Plain values; copy them freely.
 */
#pragma once

#include "support/hash.h"

enum { GENE_PARAMETERS = 14, SEQUENCE_CAPACITY = 64 };

typedef struct {
    uint16_t kind;
    uint8_t values[GENE_PARAMETERS]; /* 0 leaves a parameter unset; n picks its nth value. */
} Gene;

typedef struct {
    unsigned length;
    Gene genes[SEQUENCE_CAPACITY];
} Sequence;

bool gene_equal(const Gene *a, const Gene *b);

/* Does nothing to a full sequence. */
void sequence_insert(Sequence *sequence, unsigned at, Gene gene);
void sequence_append(Sequence *sequence, Gene gene);
void sequence_remove(Sequence *sequence, unsigned at, unsigned count);

/* The position of the first gene of this kind, or -1. */
int sequence_find(const Sequence *sequence, unsigned kind);

/* Genes plus set parameters. Between equal scores the lower complexity wins. */
unsigned sequence_complexity(const Sequence *sequence);

/* The shortest run of genes whose replacement turns one sequence into another. */
typedef struct {
    unsigned at, removed, added;
} Splice;

Splice sequence_compare(const Sequence *from, const Sequence *to);

bool sequence_equal(const Sequence *a, const Sequence *b);
Hash sequence_hash(const Sequence *sequence);
