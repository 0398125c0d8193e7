/* Puts programs made of pieces in the place of the user's build, as cheaply as that build allows.
 */
#pragma once

#include "tune/project/pieces.h"

typedef struct {
    Project *project;
    Pieces *pieces;
    /* Until these are found to be safe, every change of program runs the user's build. */
    bool swaps;        /* Runs use only the linked files, so copies of those can be put back. */
    bool relinks;      /* Running the link commands again is enough. */
    bool is_disturbed; /* The build in place is no longer the first. */

    Words *images;          /* In the order that they were linked. */
    const Piece **supplied; /* For each unit, what the last build had; NULL if that is unknown. */
    Hash built;             /* Of those. */
    Hash in_place;
    GArray *kept; /* Hash: the programs whose linked files are kept, the last used last. */
} Workshop;

/* The baseline must be in place. */
Workshop *workshop_new(Project *project);
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

/* `pieces` has one for each unit. Fails with ERROR_COMMAND if the program does not build. */
bool workshop_install(Workshop *workshop, const Piece *const *pieces, GError **error);

/* The same, but never from copies. */
bool workshop_build(Workshop *workshop, const Piece *const *pieces, GError **error);

/* Something else has run the build. */
void workshop_forget(Workshop *workshop);

/* Of the linked files in place. */
Hash workshop_hash_images(const Workshop *workshop);
