/* A program under study. A sequence is a string (recipe/strings.h) that all its units take, and its
 * score is the sum of theirs. Each kind of study gives its result as JSON, which docs/studies.md
 * describes. */
#pragma once

#include "search/search.h"
#include "support/json.h"
#include "tune/hunt/judge.h"

/* The fixed sequence of the first paper's compiler. */
#define REFERENCE_SEQUENCE "rvzcodtvzcod"

typedef struct {
    const Options *options;
    Project *project;
    Judge judge;
    GPtrArray *units; /* Those that count: under a run, the ones that it executes. */
    Space *space;
    double deadline; /* By clock_now. */
    Progress progress;
    GMutex mutex; /* Guards `progress`. */
} Study;

Study *study_open(const Options *options, GError **error);

/* Leaves the user's ordinary build in place; without `restores`, leaves none of ours. */
bool study_close(Study *study, bool restores, GError **error);

/* What every result has: the settings, and the scores of no steps, of the user's own flags and of
 * REFERENCE_SEQUENCE. */
json_t *study_describe(Study *study);

/* Thread-safe. `trail` has room for a state before each step and one after; they are 0 if a step
 * fails. */
Score study_score(Study *study, const Sequence *string, Hash *trail);

/* Out of budget, or interrupted. Scores from then on mean nothing. */
bool study_must_stop(const Study *study);

/* Fails if the study had to stop, saying how to go on. */
bool study_check_time(const Study *study, GError **error);

json_t *study_spell(const Study *study, const Sequence *string);
