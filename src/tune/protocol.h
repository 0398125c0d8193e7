/* What the prober (prober.c) asks of a worker (serve.c). A request is (Request, arguments). Names,
 * paths and recipes are byte strings; `job` is a compile job's arguments. */
#pragma once

#define WORKER_COMMAND "worker"

/* A candidate that needs a symbol which the baseline does not can never ship. It is scored all the
 * same, so that a search can find its way back. */
#define NEW_IMPORT_PENALTY 1e6

/* A worker holds one unit and one slice at a time. */
typedef enum { SLOT_UNIT, SLOT_SLICE } Slot;

typedef enum {
    /* (slot, job, objective, imports allowed, bitcode) -> () */
    REQUEST_LOAD,
    /* (slot, recipe) -> score */
    REQUEST_SCORE,
    /* (recipe) -> [(function, functions of the unit that it names, bitcode)], for SLOT_UNIT */
    REQUEST_CUT,
    /* (job, bitcode file) -> (code, keeps bounds, [(function, fingerprint)], [site]) */
    REQUEST_SURVEY,
    /* (job, bitcode file, recipe, output file) -> [function with a body after inlining] */
    REQUEST_APPLY,
} Request;
