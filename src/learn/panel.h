/* A sample of the corpus's units or functions, on which any recipe can be scored. */
#pragma once

#include "learn/corpus.h"
#include "tune/workers/prober.h"

typedef struct {
    const Unit *unit;
    const Slice *slice; /* NULL for the whole unit. */
    const Properties *properties;
    unsigned project;
    Recipe *winner; /* The parts of it that another member could take. */
    Score best;     /* Of all that its own search found. */
    Score stock;
} Juror;

typedef struct {
    Prober *prober;
    Grain grain;
    GArray *jurors;
    GHashTable *columns; /* A recipe's text to its losses. */
    GPtrArray *cuts;
} Panel;

Panel *panel_new(Prober *prober, const Corpus *corpus, Grain grain);
void panel_free(Panel *panel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panel, panel_free)

static inline const Juror *juror_at(const Panel *panel, unsigned index) {
    return &g_array_index(panel->jurors, Juror, index);
}

/* A juror's loss is by how much a recipe falls short of its best, on a scale common to all. */
double juror_loss(const Juror *juror, Score score);

/* For each recipe, its loss on each juror. The panel owns those, and scores nothing twice. */
GPtrArray *panel_score(Panel *panel, const GPtrArray *recipes);
