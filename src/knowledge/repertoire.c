/* Code is compared by the logarithms of its counts, with much of its size taken out. */
#include "knowledge/repertoire.h"

#include <math.h>

static const double SIZE_DISCOUNT = 0.5;

Repertoire repertoire_new(void) {
    return (Repertoire){g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free),
                        g_array_new(false, false, sizeof(Kindred))};
}

void repertoire_clear(Repertoire *repertoire) {
    g_ptr_array_unref(repertoire->recipes);
    g_array_unref(repertoire->kindreds);
}

static double difference(const Properties *a, const Properties *b, Property property) {
    return log1p(a->of[property]) - log1p(b->of[property]);
}

static double distance(const Properties *a, const Properties *b) {
    double scale = SIZE_DISCOUNT * difference(a, b, PROPERTY_INSTRUCTIONS), sum = 0;
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        sum += pow(difference(a, b, property) - scale, 2);
    return sum;
}

unsigned repertoire_find_kindred(const Repertoire *repertoire, const Properties *properties) {
    unsigned nearest = 0;
    double least = INFINITY;
    for (unsigned i = 0; i < repertoire->kindreds->len; i++) {
        double apart =
            distance(&g_array_index(repertoire->kindreds, Kindred, i).centre, properties);
        nearest = apart < least ? i : nearest;
        least = MIN(least, apart);
    }
    return nearest;
}

GPtrArray *repertoire_suggest(const Repertoire *repertoire, const Properties *properties) {
    GPtrArray *recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    const Kindred *kindred = repertoire->kindreds->len
                                 ? &g_array_index(repertoire->kindreds, Kindred,
                                                  repertoire_find_kindred(repertoire, properties))
                                 : NULL;
    for (unsigned i = 0; i < (kindred ? kindred->count : repertoire->recipes->len); i++)
        g_ptr_array_add(recipes,
                        recipe_copy(repertoire->recipes->pdata[kindred ? kindred->order[i] : i]));
    return recipes;
}
