/* A cue is one fact about an edit: "adding `confine`, after `codegenprepare`". The belief network
 * and the surrogate are both a weight for each cue, and rules are made of bounds on cues. */
#pragma once

#include "knowledge/edit.h"

typedef struct {
    uint8_t action, kind, aspect, value;
} Cue;

enum { MOST_CUES = ASPECT_COUNT + 3 + 2 * SEQUENCE_CAPACITY };

/* Returns how many it wrote. */
unsigned cues_of(const Edit *edit, Cue *cues);

/* As the key of a GHashTable or a GTree. General cues sort before particular ones. */
void *cue_key(Cue cue);
Cue cue_of_key(const void *key);

/* From cues' keys to their weights; an absent cue weighs nothing. */
typedef GHashTable CueWeights;

void weights_set(CueWeights *weights, Cue cue, double weight);
double weights_get(CueWeights *weights, Cue cue);
double weights_rate(CueWeights *weights, const Edit *edit);

/* A cue is spelled in two halves: `add confine`, and `after=codegenprepare`. A bound has `<` or
 * `>=` as its `relation`. */
void cue_write_subject(Part part, Cue cue, GString *text);
void cue_write_fact(Part part, Cue cue, const char *relation, GString *text);

/* Each fills in its half. They fail with ERROR_LOCK. */
bool cue_read_subject(Part part, const char *action, const char *kind, Cue *cue, GError **error);
bool cue_read_fact(Part part, const char *text, Cue *cue, GError **error);
