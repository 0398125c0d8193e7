/* Weighted draws from a space. */
#include "search/space.h"

/* The chance that a drawn gene sets each of its parameters: one with few values, and one with many,
 * which would otherwise seldom be tried. */
static const double FEW_VALUES_CHANCE = 0.3;
static const double MANY_VALUES_CHANCE = 0.7;
enum { MANY_VALUES = 8 };

/* Draws after which a string that breaks the rules is let be. */
enum { MOST_DRAWS = 1000 };

Space *space_new(unsigned length, unsigned longest) {
    Space *space = g_new(Space, 1);
    *space = (Space){g_array_new(false, false, sizeof(Symbol)),
                     g_array_new(false, true, sizeof(unsigned)),
                     g_array_new(false, false, sizeof(Gene)),
                     g_array_new(false, false, sizeof(Favourite)),
                     g_array_new(false, false, sizeof(Sequence)),
                     length,
                     MIN(longest, SEQUENCE_CAPACITY)};
    return space;
}

void space_add_symbol(Space *space, const Symbol *symbol) {
    g_array_append_vals(space->symbols, symbol, 1);
    g_array_set_size(space->positions, MAX(space->positions->len, symbol->kind + 1U));
    g_array_index(space->positions, unsigned, symbol->kind) = space->symbols->len;
    space->early += symbol->early;
    space->late += symbol->late;
    if (symbol->early || symbol->late)
        g_array_append_vals(space->letters, &(Gene){symbol->kind}, 1);
}

void space_free(Space *space) {
    g_array_unref(space->symbols);
    g_array_unref(space->positions);
    g_array_unref(space->letters);
    g_array_unref(space->favourites);
    g_array_unref(space->openings);
    g_free(space);
}

static const Symbol *symbol_at(const Space *space, unsigned index) {
    return &g_array_index(space->symbols, Symbol, index);
}

static const Symbol *symbol_of(const Space *space, const Gene *gene) {
    unsigned position = gene->kind < space->positions->len
                            ? g_array_index(space->positions, unsigned, gene->kind)
                            : 0;
    return position ? symbol_at(space, position - 1) : NULL;
}

unsigned space_find_pivot(const Space *space, const Sequence *sequence) {
    for (unsigned at = sequence->length; at-- > 0;) {
        const Symbol *symbol = symbol_of(space, &sequence->genes[at]);
        if (symbol && symbol->is_pivot)
            return at;
    }
    return sequence->length;
}

static unsigned weight_of(const Symbol *symbol, Zone zone) {
    return zone == ZONE_EARLY ? symbol->early : symbol->late;
}

static const Symbol *draw_symbol(const Space *space, GRand *random, Zone zone) {
    unsigned total = zone == ZONE_EARLY ? space->early : space->late;
    const Symbol *symbol = symbol_at(space, 0);
    for (unsigned ticket = random_below(random, total); ticket >= weight_of(symbol, zone); symbol++)
        ticket -= weight_of(symbol, zone);
    return symbol;
}

Gene space_draw_gene(const Space *space, GRand *random, Zone zone) {
    const Symbol *symbol = draw_symbol(space, random, zone);
    Gene gene = {.kind = symbol->kind};
    for (unsigned i = 0; i < GENE_PARAMETERS && symbol->choices[i]; i++)
        if (g_rand_double(random) <
            (symbol->choices[i] >= MANY_VALUES ? MANY_VALUES_CHANCE : FEW_VALUES_CHANCE))
            gene.values[i] = (uint8_t)(1 + random_below(random, symbol->choices[i]));
    return gene;
}

bool space_place_gene(const Space *space, GRand *random, Sequence *sequence, Zone zone, Gene gene) {
    unsigned at = space_find_pivot(space, sequence);
    unsigned after = sequence->length - at;
    if (zone == ZONE_PIVOT && after > 0)
        sequence_remove(sequence, at, 1);
    else if (zone == ZONE_EARLY)
        at = random_below(random, at + 1);
    else if (zone == ZONE_AFTER && after > 0)
        at += 1 + random_below(random, after);
    if (sequence->length >= space->longest)
        return false;
    sequence_insert(sequence, at, gene);
    return true;
}

bool space_add_gene(const Space *space, GRand *random, Sequence *sequence) {
    static const Zone zones[] = {ZONE_EARLY, ZONE_BEFORE, ZONE_BEFORE, ZONE_AFTER, ZONE_AFTER};
    Zone zone = zones[random_below(random, G_N_ELEMENTS(zones))];
    return space_place_gene(space, random, sequence, zone, space_draw_gene(space, random, zone));
}

void space_shift_gene(GRand *random, Sequence *sequence) {
    unsigned from = random_below(random, sequence->length);
    Gene gene = sequence->genes[from];
    sequence_remove(sequence, from, 1);
    sequence_insert(sequence, random_below(random, sequence->length + 1), gene);
}

bool space_vary_gene(const Space *space, GRand *random, Gene *gene) {
    const Symbol *symbol = symbol_of(space, gene);
    if (!symbol || !symbol->choices[0])
        return false;
    unsigned which =
        random_below(random, (unsigned)strnlen((const char *)symbol->choices, GENE_PARAMETERS));
    unsigned choices = symbol->choices[which];
    gene->values[which] =
        (uint8_t)((gene->values[which] + 1 + random_below(random, choices)) % (choices + 1));
    return true;
}

Sequence space_draw_string(const Space *space, GRand *random, unsigned length) {
    Sequence string = {length};
    for (unsigned draw = 0;
         draw == 0 || (draw < MOST_DRAWS && !rules_allow(&space->rules, &string)); draw++)
        for (unsigned at = 0; at < length; at++)
            string.genes[at] = space_letter(space, random_below(random, space->letters->len));
    return string;
}

void space_mutate(const Space *space, GRand *random, Sequence *sequence, unsigned at) {
    uint16_t old = sequence->genes[at].kind;
    do
        sequence->genes[at] = space_letter(space, random_below(random, space->letters->len));
    while (sequence->genes[at].kind == old && space->letters->len > 1);
}
