/* The calling side of serve_files.h: requests about a unit that a worker reads from its file. */
#include "tune/workers/prober.h"

#include "recipe/adapt.h"
#include "recipe/sites.h"
#include "recipe/spots.h"

bool prober_survey(Prober *prober, Unit *unit, GError **error) {
    g_autoptr(GVariant) answer = prober_call_about(
        prober, unit, REQUEST_SURVEY,
        g_variant_new("(^aay^ay)", words_of(unit->job->argv), unit->bitcode), error);
    if (!answer)
        return false;
    gboolean keeps_bounds, reassociates, has_constant, is_local;
    g_autoptr(GVariantIter) functions = NULL;
    g_autoptr(GVariantIter) sites = NULL;
    const char *properties;
    g_variant_get(answer, "(tbba(ayt)a(ayayubb)&s)", &unit->identity.code, &keeps_bounds,
                  &reassociates, &functions, &sites, &properties);
    unit->identity.code = job_code(unit->job, unit->identity.code);
    unit->properties = properties_parse(properties);
    unit->keeps_bounds = keeps_bounds;
    unit->reassociates = reassociates;
    g_clear_pointer(&unit->fingerprints, g_hash_table_unref);
    g_clear_pointer(&unit->sites, g_array_unref);
    unit->fingerprints = fingerprints_new();
    const char *name;
    for (Hash fingerprint; g_variant_iter_next(functions, "(^&ayt)", &name, &fingerprint);)
        fingerprints_add(unit->fingerprints, name, fingerprint);
    unit->sites = sites_new();
    for (Site site = {}; g_variant_iter_next(sites, "(^ay^ayubb)", &site.callee, &site.caller,
                                             &site.number, &has_constant, &is_local);) {
        site.has_constant = has_constant;
        site.is_local = is_local;
        g_array_append_val(unit->sites, site);
    }
    return true;
}

void applied_clear(Applied *applied) {
    g_clear_pointer(&applied->bodies, g_strfreev);
    g_clear_pointer(&applied->calls, g_free);
}

bool prober_apply(Prober *prober, const Unit *unit, const Recipe *recipe, Flavour flavour,
                  const char *output, Applied *applied, GError **error) {
    g_autofree char *text = recipe_format(recipe);
    crew_worker()->loaded[SLOT_UNIT] = 0;
    g_autoptr(GVariant) answer = prober_call_about(
        prober, unit, REQUEST_APPLY,
        g_variant_new("(^aay^ay^ay^ayuub)", words_of(unit->job->argv), unit->bitcode, text, output,
                      flavour, unit->number, prober->is_threaded),
        error);
    if (answer)
        g_variant_get(answer, "(^aay^aydd)", &applied->bodies, &applied->calls, &applied->estimate,
                      &applied->proxy);
    return answer != NULL;
}

GTree *prober_read_profile(Prober *prober, const Unit *unit, GBytes *stretch) {
    g_autoptr(GVariant) answer =
        prober_call_about(prober, unit, REQUEST_PROFILE,
                          g_variant_new("(^aay^ay@ay)", words_of(unit->job->argv), unit->bitcode,
                                        variant_of_bytes(stretch)),
                          NULL);
    g_autoptr(Recipe) recipe =
        answer ? recipe_parse(g_variant_get_bytestring(answer), "profile", 1, NULL) : NULL;
    return recipe ? g_tree_ref(recipe->profile) : NULL;
}

GArray *prober_list_spots(Prober *prober, const Unit *unit, const Recipe *recipe) {
    g_autofree char *text = recipe_format(recipe);
    g_autoptr(GVariant) answer = prober_call_about(
        prober, unit, REQUEST_SPOTS,
        g_variant_new("(^aay^ay^ay)", words_of(unit->job->argv), unit->bitcode, text), NULL);
    GArray *spots = spots_new();
    for (size_t i = 0; answer && i < g_variant_n_children(answer); i++) {
        Spot spot;
        gboolean is_simple;
        g_variant_get_child(answer, i, "(u^aydb)", &spot.kind, &spot.name, &spot.heat, &is_simple);
        spot.is_simple = is_simple;
        g_array_append_val(spots, spot);
    }
    return spots;
}
