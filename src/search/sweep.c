/* Tries each value of each parameter of one gene in turn, keeping whatever helps: the last gene
 * that is of the space's first kind. */
#include "search/search.h"

typedef struct {
    unsigned parameter;
    unsigned value;
} Sweep;

static bool propose(Search *search, Sequence *candidate) {
    Sweep *sweep = search->state;
    const Symbol *symbol = &g_array_index(search->space->symbols, Symbol, 0);
    *candidate = search->best;
    Gene *gene = NULL;
    for (unsigned at = 0; at < candidate->length; at++)
        gene = candidate->genes[at].kind == symbol->kind ? &candidate->genes[at] : gene;
    if (!gene || sweep->parameter == GENE_PARAMETERS)
        return false;
    gene->values[sweep->parameter] = (uint8_t)sweep->value;
    if (sweep->value++ == symbol->choices[sweep->parameter])
        *sweep = (Sweep){sweep->parameter + 1};
    return true;
}

const Method method_sweep = {"sweep", "Tries every value of one step's parameters", sizeof(Sweep),
                             propose};
