/* What a hunt takes from the model, and what it leaves in the store for the next one. */
#include "tune/hunt/hunt.h"

#include "recipe/constraints.h"

static const Expert *hunt_expert(const Hunt *hunt, const Unit *unit) {
    return knowledge_find(hunt->knowledge, field_of(hunt->prober->objective->name,
                                                    family_name(unit->job->target.family),
                                                    hunt->bounds->pool.letters != NULL));
}

static GPtrArray *list_built_in(const Bounds *bounds, const Target *target, Grain grain) {
    if (bounds->pool.letters || (grain == GRAIN_FUNCTION && !bounds->is_for_size))
        return g_ptr_array_new();
    return grain == GRAIN_UNIT ? starts_for_unit(&bounds->pool, target, bounds->is_for_size)
                               : starts_for_function(target);
}

GPtrArray *hunt_starts(const Hunt *hunt, const Unit *unit, const Slice *slice) {
    const Expert *expert =
        method_wants(hunt->method, SETTING_STARTS) ? hunt_expert(hunt, unit) : NULL;
    const Target *target = &unit->job->target;
    Grain grain = slice ? GRAIN_FUNCTION : GRAIN_UNIT;
    bool is_learnt = expert && expert->repertoires[grain].recipes->len;
    GPtrArray *starts = is_learnt
                            ? repertoire_suggest(&expert->repertoires[grain],
                                                 slice ? &slice->properties : &unit->properties)
                            : list_built_in(hunt->bounds, target, grain);
    bool is_for_bytes = !slice && hunt->bounds->is_for_size && !hunt->bounds->pool.letters;
    bool has_templates = is_for_bytes && unit->properties.of[PROPERTY_INLINE_FUNCTIONS] > 0;
    if (has_templates)
        g_ptr_array_insert(starts, 0, starts_for_templates());
    for (unsigned i = 0; i < starts->len; i++) {
        if (is_for_bytes)
            starts_fit(starts->pdata[i], target);
        if (is_learnt || is_for_bytes)
            starts_confine(starts->pdata[i], &hunt->bounds->pool, target);
        constraints_enforce(&hunt->bounds->rules, starts->pdata[i]);
        if (!slice)
            unit_guard(unit, starts->pdata[i]);
    }
    return starts;
}

Adviser *hunt_adviser(const Hunt *hunt, const Unit *unit, Part part, const Properties *properties) {
    const Expert *expert = hunt_expert(hunt, unit);
    return expert ? lore_advise(&expert->lores[part], part, properties, hunt->method) : NULL;
}

void hunt_remember(const Hunt *hunt, const Unit *unit, const char *function,
                   const Properties *properties, const Climb *climb) {
    g_autofree char *described = properties_format(properties);
    store_put_climb(
        hunt->prober->store,
        &(StoredClimb){identity_slot(&unit->identity), hunt->prober->objective->name,
                       hunt->bounds->pool.letters ? SCOPE_STRING : PART_NAMES[climb->part],
                       function, family_name(unit->job->target.family), described,
                       climb->text->str});
}
