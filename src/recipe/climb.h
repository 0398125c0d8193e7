/* The trials of one search, as the store keeps them. Each is written as an edit of the leader: the
 * last trial that scored less than the leader before it, or as much with no more genes. */
#pragma once

#include "recipe/recipe.h"
#include "search/search.h"

/* In the store, in place of a part's name: one of the papers' strings. */
#define SCOPE_STRING "string"

typedef struct {
    Part part;
    Trial leader;
    GString *text;
} Climb;

Climb *climb_new(Part part, const Trial *start);
void climb_free(Climb *climb);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Climb, climb_free)

/* Does nothing with one that failed, nor once the text is long. */
void climb_add(Climb *climb, const Trial *trial, double seconds);

typedef void (*TrialVisitor)(const Trial *leader, const Trial *trial, double seconds, void *data);

/* Visits each but the start. Fails with ERROR_LOCK. */
bool climb_read(Part part, const char *text, TrialVisitor visit, void *data, GError **error);
