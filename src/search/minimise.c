/* Simplifies a winner by knocking genes out, as in Cooper et al., "Building Practical Compilers
 * Based on Adaptive Search": runs of four and of two, then single genes, each from the end and from
 * the start, and last their parameters. A knock-out stays when the score is no worse. */
#include "search/search.h"

typedef struct {
    unsigned width; /* Genes knocked out together; 0 for one parameter at a time. */
    bool from_end;
} Sweep;

static const Sweep SWEEPS[] = {{4, true}, {2, false}, {2, true}, {1, true}, {1, false}, {0, true}};

typedef struct {
    unsigned sweep;
    unsigned done;   /* Genes (or parameters) that this sweep has passed. */
    unsigned length; /* Of the best sequence when it last proposed. */
} Minimiser;

static bool knock_out_genes(Minimiser *minimiser, const Sweep *sweep, Sequence *candidate) {
    /* A knock-out that stayed moved the next genes into its place. */
    if (candidate->length < minimiser->length && minimiser->done >= sweep->width)
        minimiser->done -= sweep->width;
    minimiser->length = candidate->length;
    if (minimiser->done + sweep->width > candidate->length)
        return false;
    unsigned at =
        sweep->from_end ? candidate->length - minimiser->done - sweep->width : minimiser->done;
    sequence_remove(candidate, at, sweep->width);
    minimiser->done += sweep->width;
    return true;
}

static bool knock_out_parameter(Minimiser *minimiser, Sequence *candidate) {
    while (minimiser->done < candidate->length * GENE_PARAMETERS) {
        unsigned at = minimiser->done++;
        uint8_t *value = &candidate->genes[at / GENE_PARAMETERS].values[at % GENE_PARAMETERS];
        if (*value) {
            *value = 0;
            return true;
        }
    }
    return false;
}

static bool propose(Search *search, Sequence *candidate) {
    Minimiser *minimiser = search->state;
    for (; minimiser->sweep < G_N_ELEMENTS(SWEEPS); minimiser->sweep++, minimiser->done = 0) {
        const Sweep *sweep = &SWEEPS[minimiser->sweep];
        *candidate = search->best;
        if (sweep->width ? knock_out_genes(minimiser, sweep, candidate)
                         : knock_out_parameter(minimiser, candidate))
            return true;
    }
    return false;
}

const Method method_minimise = {"minimise", "Knocks out what does not help", sizeof(Minimiser),
                                propose};
