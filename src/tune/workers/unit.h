/* A translation unit under tuning: what the build recorded, and the best found for it so far. */
#pragma once

#include "ir/properties.h"
#include "recipe/lock.h"
#include "recipe/recipe.h"
#include "store/journal.h"
#include "store/store.h"
#include "toolchain/job.h"

/* A recipe that is ready for the lock. */
typedef struct {
    char *text; /* NULL if there is none. */
    Score score;
    uint64_t size;    /* Of its real object. */
    GTree *functions; /* Their scores; NULL if the objective has none. */
} Finalist;

void finalist_clear(Finalist *finalist);

typedef struct Unit {
    unsigned number; /* In its project. */
    Job *job;
    char *source; /* Resolved. */
    Identity identity;
    char *bitcode; /* The file. */
    size_t bitcode_size;
    Words *imports;
    uint64_t size; /* Of the baseline's object. */
    Score baseline;
    GTree *functions; /* Their scores in the baseline; may be NULL. */
    double seconds;   /* Of processor time for the plain compile. */

    double patience; /* Seconds after which work on it has hung; 0 to judge by `seconds`. */

    /* From the survey of its IR. */
    GHashTable *fingerprints;
    GArray *sites;
    Properties properties;
    bool keeps_bounds; /* See guard_finds_bounds. */
    bool reassociates; /* Its flags let floating-point sums be regrouped. */

    /* The search. Its scores come from workers, and are close to the real object's. */
    struct Unit *former; /* As the lock was tuned on it, if it has changed; may be NULL. */
    Recipe *locked;      /* What the lock held; may be NULL. */
    Recipe *recalled;    /* From before an edit, or from -fhone=incremental; may be NULL. */
    GHashTable *edited;  /* The only functions to search, by name; NULL to search everything. */
    const struct Unit *elder; /* The twin whose search serves it too; may be NULL. */
    double probing;           /* Seconds that a probe of all of it took; 0 if unknown. */
    long purse;               /* The probes that it has left. */
    bool is_settled;          /* Its last pass over the stages gained too little. */
    unsigned variants;        /* Of nests, that the search has found. */
    Recipe *best;             /* May be NULL. */
    Score score;              /* Of `best`. */
    Recipe *unscored; /* Likely better than `best`, but the search ended first; may be NULL. */

    /* The outcome. */
    Finalist kept;           /* `locked`, if it beats the baseline. */
    Finalist found;          /* The search's, if it beats both. */
    const Finalist *shipped; /* One of those two, or NULL for a plain compile. */
    const char *setback;     /* Why a recipe was not shipped, or NULL. */
    Recipe *failed;          /* One that crashed the compiler or failed a trial; may be NULL. */
    char *fault;             /* What was found out about that, or NULL. */
    char *dossier;           /* The folder that reproduces it, or NULL. */
} Unit;

/* From a NOTE_UNIT. NULL if the note is damaged. */
Unit *unit_new(const Note *note, const char *lock_path);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

/* Keeps the unit's bounds checks in a recipe, if it has any. */
void unit_guard(const Unit *unit, Recipe *recipe);

Score unit_shipped_score(const Unit *unit);

/* Those of its source, by name. */
Words *unit_list_functions(const Unit *unit);

/* For the lock, which lists each function of the source that is among `bodies`, with its
 * fingerprint. The caller frees it. */
char *unit_format_recipe(const Unit *unit, const Recipe *recipe, GStrv bodies);

/* Which unit it is in the store, whatever its code. */
Hash identity_slot(const Identity *identity);

/* The store keeps the latest recording of each unit, for `hone explain`. */
bool unit_save(const Unit *unit, Store *store, GError **error);

/* Each writes the bitcode into `folder`. NULL if the store does not have the unit. */
Unit *unit_restore(Store *store, Hash slot, Hash code, const char *lock_path, const char *folder);
Unit *unit_restore_entry(Store *store, const Entry *entry, const char *lock_path,
                         const char *folder);
