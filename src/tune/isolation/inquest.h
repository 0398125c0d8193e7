/* Tries recipes on a recorded project, and says how they fail. */
#pragma once

#include "tune/project/pieces.h"

typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_CRASH, /* Of the compiler; or it made invalid IR. */
    SYMPTOM_HANG,
    SYMPTOM_BUILD,
    SYMPTOM_CHECK,
    SYMPTOM_RUN,
} Symptom;

/* As `crash`, and as `crashes the compiler`. */
extern const char *const SYMPTOM_NAMES[], *const SYMPTOM_PHRASES[];

static inline bool symptom_is_compilers(Symptom symptom) {
    return symptom == SYMPTOM_CRASH || symptom == SYMPTOM_HANG;
}

typedef struct {
    Project *project;
    Pieces *pieces;
    const Piece **supplied; /* For each unit: what is in place; NULL for what was there before. */
    unsigned trials;
    char *message; /* Of the last failure. */
} Inquest;

Inquest *inquest_new(Project *project);
void inquest_free(Inquest *inquest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquest, inquest_free)

/* `recipes` has one for each unit, or NULL for a unit that is to be as it was. Unless `builds`,
 * they are only compiled. Sets *error if it cannot tell. */
Symptom inquest_try(Inquest *inquest, const GPtrArray *recipes, bool builds, GError **error);

/* The check, and then the run, on the build in place. Fails with ERROR_COMMAND if either does. */
Symptom inquest_test(const Project *project, const char *phase, GError **error);
