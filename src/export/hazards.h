/* What hone's guards protect in a unit. Stock tools have no guards, so there it must be left alone.
 */
#pragma once

#include "recipe/recipe.h"
#include "toolchain/job.h"

typedef struct {
    bool has_bounds;      /* See guard_finds_bounds. */
    bool has_allocators;  /* See guard_allocators. */
    bool has_tail_calls;  /* See tail_calls.h. */
    bool limits_outliner; /* See guard_outlining. */
} Hazards;

/* False if the bitcode cannot be read, or the recipe fails on it. Thread-safe. */
bool hazards_find(const Job *job, const char *bitcode, const Recipe *recipe, Hazards *hazards);

/* Of an option for LLVM. */
bool hazards_forbid(Hazards hazards, const char *option);

/* The options for the back end that no export may lack: those of every recipe, less the ones that a
 * knob can undo. The caller frees them. */
Words *hazards_standing_guards(const Target *target);
