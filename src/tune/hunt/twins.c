/* Twins agree in their processor and in every function's fingerprint. */
#include "tune/hunt/twins.h"

#include "recipe/adapt.h"

static Hash key_of(const Unit *unit) {
    const Target *target = &unit->job->target;
    Hash key = unit->keeps_bounds;
    for (const char *const *fact = WORDS(unit->source, target->triple, target->cpu,
                                         target->features, target->abi, target->level);
         *fact; fact++)
        key = hash_text(key, *fact);
    g_autoptr(Words) functions = unit_list_functions(unit);
    for (const char *const *name = words_of(functions); *name; name++)
        key = hash_number(hash_text(key, *name), fingerprints_get(unit->fingerprints, *name));
    return key;
}

double twins_find(const GPtrArray *units) {
    g_autoptr(GHashTable) elders = g_hash_table_new(NULL, NULL);
    double all = 0, left = 0;
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        void *key = GSIZE_TO_POINTER(key_of(unit));
        all += unit->seconds;
        if ((unit->elder = g_hash_table_lookup(elders, key))) {
            g_clear_pointer(&unit->edited, g_hash_table_unref);
            unit->edited = g_hash_table_new(NULL, NULL);
        } else {
            g_hash_table_insert(elders, key, unit);
            left += unit->seconds;
        }
    }
    return all > 0 ? left / all : 1;
}

void twins_inherit(const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        const Unit *elder = unit->elder;
        if (!elder)
            continue;
        const Recipe *found = elder->unscored ? elder->unscored
                              : elder->best   ? elder->best
                                              : elder->locked;
        if (found)
            recipe_replace(&unit->unscored, recipe_copy(found));
    }
}
