/* Every state that a study's sequences reach, with its score and where each letter leads from it.
 */
#pragma once

#include "study/study.h"

/* State 0 is where a step that failed leads, and state 1 the root. */
enum { STATE_FAILED, STATE_ROOT };

typedef struct {
    unsigned letters;
    unsigned length;
    uint64_t sequences; /* letters to the power of length. */
    GArray *scores;     /* Score, by state. */
    GArray *next; /* uint32_t, by state and then letter; not for those that need every step. */
} Atlas;

/* How many sequences there are, or 0 if more than can be counted. */
uint64_t atlas_count_sequences(unsigned letters, unsigned length);

/* Fails if the space has more than `most` sequences, or more states than can be visited. */
Atlas *atlas_explore(Study *study, uint64_t most, GError **error);
void atlas_free(Atlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Atlas, atlas_free)

/* A cluster's job: scores its part of one level. */
void atlas_serve(Study *study, const json_t *errand);

static inline uint32_t atlas_step(const Atlas *atlas, uint32_t state, unsigned letter) {
    return g_array_index(atlas->next, uint32_t, (size_t)state * atlas->letters + letter);
}

static inline Score atlas_score(const Atlas *atlas, uint32_t state) {
    return g_array_index(atlas->scores, Score, state);
}

/* A sequence's code is its letters as digits, the first the most significant. */
Sequence atlas_decode(const Study *study, uint64_t code, unsigned length);
