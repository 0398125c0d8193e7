/* What the prober (prober.c) asks of a worker (serve.c). A request is (Request, arguments). Names,
 * paths and recipes are byte strings; `job` is a compile job's arguments. */
#pragma once

#include <glib.h>

#define WORKER_COMMAND "worker"

/* A candidate that needs a symbol which the baseline does not can never ship. It is scored all the
 * same, so that a search can find its way back. */
#define NEW_IMPORT_PENALTY 1e6

/* A worker holds a slice, a host for runs or rigs for laps, and a unit in each of the other slots
 * that are in use.
 */
enum { SLOT_SLICE, SLOT_HOST, SLOT_UNIT };

/* What to make of a unit that counts its operations. */
typedef enum {
    FORM_BITCODE, /* For clang's back end. */
    FORM_QUICK,   /* An object for the loader, soon made. */
    FORM_FAST,    /* The same, but one that runs faster. */
} Form;

/* What a unit's code does besides its own work. */
typedef enum {
    FLAVOUR_PLAIN,
    FLAVOUR_COUNTING, /* objective/counting.h */
    FLAVOUR_TRAINING, /* recipe/training.h */
    FLAVOUR_SHAPES,   /* loops/survey.h, for the recipe's nests */
} Flavour;

typedef enum {
    /* (slot, unit slots in use, job, objective, whether other imports count against it,
     * the imports, bitcode) -> () */
    REQUEST_LOAD,
    /* (slot, recipe) -> score */
    REQUEST_SCORE,
    /* (slot, recipe) -> [state], before the recipe's last steps and after each of them */
    REQUEST_WALK,
    /* (slot, recipe) -> [(function, functions of the unit that it names, bitcode, properties)] */
    REQUEST_CUT,
    /* (slot, recipe, unit's number, atomically, Form) -> (code, [function]) */
    REQUEST_COUNT,
    /* (shell command, environment) -> () */
    REQUEST_HOST,
    /* The fields of a Program (probe/loader.h) -> (status, output) */
    REQUEST_RUN,
    /* (object, whether to compare its results) -> [seconds], on each of the last rigs */
    REQUEST_LAP,

    /* The rest begin with a job and its bitcode file. */
    /* () -> (code, keeps bounds, reassociates, [(function, fingerprint)], [site], properties) */
    REQUEST_SURVEY,
    /* (recipe, output file, Flavour, unit's number, atomically) -> the fields of an Applied
       (prober.h) */
    REQUEST_APPLY,
    /* (the unit's counters) -> profile */
    REQUEST_PROFILE,
    /* (recipe) -> [spot] */
    REQUEST_SPOTS,

    /* The rest go on with a recipe of variants (loops/variant.h), and whether to reassociate
       anyway. */
    /* -> [Sighting] */
    REQUEST_SIGHTINGS,
    /* -> [(why not, sizes that matter, sizes in strides, work, longest loop)], for each as a shape
     */
    REQUEST_GAUGES,
    /* -> [schedule], for the first, with the second as its shape */
    REQUEST_STARTS,
    /* -> object */
    REQUEST_TRIAL,
    /* -> [seconds of the original loops], for the first, with each of the others as a shape */
    REQUEST_RIGS,
} Request;

static inline GVariant *variant_of_bytes(GBytes *bytes) {
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true);
}
