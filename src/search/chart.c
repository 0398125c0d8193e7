/* States and edges are kept by their hashes. */
#include "search/chart.h"

struct Chart {
    Hash root;         /* 0 until a trail has shown it. */
    GHashTable *edges; /* A state and a gene, to the next state. */
    GHashTable *ends;  /* States that have been scored. */
};

Chart *chart_new(void) {
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){0, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return chart;
}

void chart_free(Chart *chart) {
    g_hash_table_unref(chart->edges);
    g_hash_table_unref(chart->ends);
    g_free(chart);
}

static void *edge_of(Hash state, const Gene *gene) {
    return GSIZE_TO_POINTER(hash_bytes(state, gene, sizeof *gene));
}

void chart_record(Chart *chart, const Sequence *string, const Hash *trail) {
    if (!trail || !trail[string->length])
        return;
    chart->root = trail[0];
    for (unsigned at = 0; at < string->length; at++)
        g_hash_table_insert(chart->edges, edge_of(trail[at], &string->genes[at]),
                            GSIZE_TO_POINTER(trail[at + 1]));
    g_hash_table_add(chart->ends, GSIZE_TO_POINTER(trail[string->length]));
}

bool chart_shorten(const Chart *chart, Sequence *string) {
    Hash states[SEQUENCE_CAPACITY + 1] = {chart->root};
    for (unsigned at = 0; at < string->length;) {
        Hash next = GPOINTER_TO_SIZE(
            g_hash_table_lookup(chart->edges, edge_of(states[at], &string->genes[at])));
        if (!next)
            return false;
        unsigned met = 0;
        while (met <= at && states[met] != next)
            met++;
        if (met <= at)
            sequence_remove(string, met, at + 1 - met);
        states[at = met] = next;
    }
    return g_hash_table_contains(chart->ends, GSIZE_TO_POINTER(states[string->length]));
}
