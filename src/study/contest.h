/* Runs searches to their end on a study, each with several seeds. */
#pragma once

#include "study/study.h"

typedef struct {
    long probes; /* Sequences scored so far, this one included; 0 for the empty sequence. */
    Score score;
} Improvement;

typedef struct {
    const Method *method;
    uint64_t seed;
    long probes;
    long rejected;
    Sequence best;
    Sequence first_rejected;
    GArray *improvements;
} Attempt;

/* An array of Attempt, by method and then seed. Fails if the study has to stop. */
GArray *contest_run(Study *study, const GArray *methods, unsigned seeds, GError **error);

/* A cluster's job: runs some of those. */
void contest_serve(Study *study, const GArray *methods, unsigned seeds, const json_t *errand);

/* Its best after so many probes. */
Score attempt_score_at(const Attempt *attempt, long probes);
