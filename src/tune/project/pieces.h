/* Units compiled under recipes, exactly as a replay would, and each only once. */
#pragma once

#include "tune/project/project.h"

typedef struct {
    char *stem; /* Of the back end's files; NULL for a plain compile that cannot be kept. */
    Hash code;  /* Of its object. */
    uint64_t size;
    bool has_new_imports;
    Applied applied; /* Empty for a plain compile. */
} Piece;

typedef struct Pieces Pieces;

Pieces *pieces_new(Project *project);
void pieces_free(Pieces *pieces);

/* `recipes` has one for each unit of each of some programs, or NULL for a plain compile. Compiles
 * them in parallel, and returns an array that borrows a Piece for each, or NULL where that failed.
 */
GPtrArray *pieces_make(Pieces *pieces, const GPtrArray *recipes, Flavour flavour);

/* Why a piece of the unit last failed. */
const GError *pieces_failure(const Pieces *pieces, const Unit *unit);

/* Has the drivers take the piece in place of compiling the unit, in PHASE_SUPPLY. */
bool pieces_offer(const Pieces *pieces, const Unit *unit, const Piece *piece, GError **error);

/* Of a whole program's, which are not NULL. */
Hash pieces_hash(const Piece *const *pieces, unsigned count);
