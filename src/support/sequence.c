/* Editing and comparing sequences. */
#include "support/sequence.h"

bool gene_equal(const Gene *a, const Gene *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

void sequence_insert(Sequence *sequence, unsigned at, Gene gene) {
    if (sequence->length == SEQUENCE_CAPACITY)
        return;
    memmove(sequence->genes + at + 1, sequence->genes + at, (sequence->length - at) * sizeof gene);
    sequence->genes[at] = gene;
    sequence->length++;
}

void sequence_append(Sequence *sequence, Gene gene) {
    sequence_insert(sequence, sequence->length, gene);
}

void sequence_remove(Sequence *sequence, unsigned at, unsigned count) {
    sequence->length -= count;
    memmove(sequence->genes + at, sequence->genes + at + count,
            (sequence->length - at) * sizeof(Gene));
}

int sequence_find(const Sequence *sequence, unsigned kind) {
    for (unsigned i = 0; i < sequence->length; i++)
        if (sequence->genes[i].kind == kind)
            return (int)i;
    return -1;
}

unsigned sequence_complexity(const Sequence *sequence) {
    unsigned complexity = sequence->length * (GENE_PARAMETERS + 1);
    for (unsigned i = 0; i < sequence->length; i++)
        for (unsigned p = 0; p < GENE_PARAMETERS; p++)
            complexity += sequence->genes[i].values[p] != 0;
    return complexity;
}

Splice sequence_compare(const Sequence *from, const Sequence *to) {
    Splice splice = {0, from->length, to->length};
    while (splice.removed && splice.added &&
           gene_equal(&from->genes[splice.at], &to->genes[splice.at]))
        splice = (Splice){splice.at + 1, splice.removed - 1, splice.added - 1};
    while (splice.removed && splice.added &&
           gene_equal(&from->genes[splice.at + splice.removed - 1],
                      &to->genes[splice.at + splice.added - 1]))
        splice = (Splice){splice.at, splice.removed - 1, splice.added - 1};
    return splice;
}

bool sequence_equal(const Sequence *a, const Sequence *b) {
    return a->length == b->length && memcmp(a->genes, b->genes, a->length * sizeof(Gene)) == 0;
}

Hash sequence_hash(const Sequence *sequence) {
    return hash_bytes(0, sequence->genes, sequence->length * sizeof(Gene));
}
