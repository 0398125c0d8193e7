/* How the drivers report to the `hone tune` that runs their build: notes in a folder, one file
 * each, so that any number of drivers can write at once. */
#pragma once

#include "support/error.h"
#include "support/hash.h"
#include "support/words.h"

/* In the build's environment: the folder, and one of the phases. */
#define JOURNAL_VARIABLE "HONE_JOURNAL"
#define PHASE_VARIABLE "HONE_PHASE"
#define PHASE_RECORD "record" /* Compile plainly, and save each unit. */
#define PHASE_PLAIN "plain"   /* Compile plainly. */
#define PHASE_SUPPLY "supply" /* Compile what journal_supply names in place of the source. */
#define PHASE_TRIAL "trial"   /* Replay the folder's TRIAL_LOCK in place of the lock. */
#define TRIAL_LOCK "trial.lock"

/* And the flags for it: go to clang with those too. The logs' names start with SANITIZER_LOG. */
#define PHASE_SANITIZE "sanitize "
#define SANITIZER_LOG "sanitizer"

/* After the name of a unit's bitcode: a folder with its baseline's objects. */
#define BASELINE_SUFFIX ".baseline"
#define BASELINE_OBJECT "object" /* The only one, unless the unit is a whole program. */

typedef enum {
    NOTE_HANDOVER, /* `text` is the reason. */
    NOTE_OUTPUT,   /* `path` was made from the source `text`. */
    NOTE_IMAGE,    /* The command `argv`, run in `text`, is about to link `path`. */
    NOTE_UNIT,     /* The job `argv`, run in `text`, has its bitcode in `path`. */
    NOTE_REPLAY,   /* The entry with `flags` and `code` for the source `text` was shipped. */
} NoteKind;

typedef struct {
    NoteKind kind;
    const char *text;
    const char *path;
    const char *const *argv;
    const char *const *imports; /* Of the object. */
    uint64_t size;              /* Of the object. */
    double seconds;             /* Of processor time for the plain compile. */
    Hash flags;
    Hash code;
} Note;

/* A new, empty file in the folder, or NULL. The caller frees the name. */
char *journal_new_file(const char *folder, const char *suffix);

/* What stands in for the job with this key: bitcode for its back end, or else a link to the stem of
 * what a back end has written (toolchain/stages.h). The caller frees the name. */
#define SUPPLY_BITCODE ".bc"
#define SUPPLY_STEM ".stem"
char *journal_supply(const char *folder, Hash job, const char *suffix);

/* A note that cannot be written is lost: the user's build must not fail for it. */
void journal_write(const char *folder, const Note *note);

/* Visits and removes every note, in no particular order. */
void journal_drain(const char *folder, void (*visit)(const Note *note, void *data), void *data);

/* The paths of all the notes of outputs and images that were ever written, drained or not. */
Words *journal_list_made(const char *folder);
void journal_forget_made(const char *folder);
