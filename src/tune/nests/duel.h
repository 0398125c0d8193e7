/* The search for one quest's schedule. */
#pragma once

#include "tune/hunt/hunt.h"
#include "tune/nests/ask.h"
#include "tune/program/arena.h"

typedef struct {
    const char *failure; /* Why there is no schedule, or NULL. */
    Sequence schedule;
    double speedup;      /* Over the original loops; NAN if this machine cannot run them. */
    double reassociated; /* See Record. */
} Finish;

/* `hint` may be NULL. Counts its probes in the arena's progress. */
Finish duel_run(Arena *arena, const Method *method, const Quest *quest, const Sequence *hint,
                bool tries_reassociation, Allowance allowance);
