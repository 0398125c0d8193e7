/* Weighted draws from a space. */
#include "search/space.h"

/* The chance that a drawn gene sets each of its parameters. */
static const double PARAMETER_CHANCE = 0.3;

Space *space_new(unsigned longest) {
    Space *space = g_new(Space, 1);
    *space = (Space){g_array_new(false, false, sizeof(Symbol)), MIN(longest, SEQUENCE_CAPACITY)};
    return space;
}

void space_free(Space *space) {
    g_array_unref(space->symbols);
    g_free(space);
}

static const Symbol *symbol_at(const Space *space, unsigned index) {
    return &g_array_index(space->symbols, Symbol, index);
}

static const Symbol *draw_symbol(const Space *space, GRand *random, bool late) {
    unsigned total = 0;
    for (unsigned i = 0; i < space->symbols->len; i++)
        total += late ? symbol_at(space, i)->late : symbol_at(space, i)->early;
    unsigned ticket = random_below(random, total);
    for (const Symbol *symbol = symbol_at(space, 0);; symbol++) {
        unsigned weight = late ? symbol->late : symbol->early;
        if (ticket < weight)
            return symbol;
        ticket -= weight;
    }
}

Gene space_draw_gene(const Space *space, GRand *random, unsigned at, unsigned length) {
    const Symbol *symbol = draw_symbol(space, random, 3 * at >= 2 * length);
    Gene gene = {.kind = symbol->kind};
    for (unsigned i = 0; i < GENE_PARAMETERS && symbol->choices[i]; i++)
        if (g_rand_double(random) < PARAMETER_CHANCE)
            gene.values[i] = (uint8_t)(1 + random_below(random, symbol->choices[i]));
    return gene;
}

Sequence space_draw_sequence(const Space *space, GRand *random, unsigned length) {
    Sequence sequence = {0};
    for (unsigned at = 0; at < MIN(length, space->longest); at++)
        sequence_append(&sequence, space_draw_gene(space, random, at, length));
    return sequence;
}

bool space_vary_gene(const Space *space, GRand *random, Gene *gene) {
    for (unsigned i = 0; i < space->symbols->len; i++) {
        const Symbol *symbol = symbol_at(space, i);
        if (symbol->kind != gene->kind || !symbol->choices[0])
            continue;
        unsigned which =
            random_below(random, (unsigned)strnlen((const char *)symbol->choices, GENE_PARAMETERS));
        unsigned choices = symbol->choices[which];
        gene->values[which] =
            (uint8_t)((gene->values[which] + 1 + random_below(random, choices)) % (choices + 1));
        return true;
    }
    return false;
}
