/* Units from the journal, and to and from the store. */
#include "tune/workers/unit.h"

#include "recipe/adapt.h"
#include "recipe/guards.h"
#include "support/files.h"
#include "tune/workers/protocol.h"

#define RECORD_TYPE "(ayaayaaytday)"

Unit *unit_new(const Note *note, const char *lock_path) {
    Job *job = job_parse(note->argv, note->text);
    if (!job)
        return NULL;
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.job = job,
                   .source = path_resolve(job->directory, job->source),
                   .bitcode = g_strdup(note->path),
                   .bitcode_size = file_size(note->path),
                   .imports = words_new(),
                   .size = note->size,
                   .baseline = (Score)note->size,
                   .seconds = note->seconds,
                   .score = SCORE_FAILED};
    unit->identity = (Identity){lock_source_name(lock_path, unit->source),
                                g_strdup(job->target_name), job->flags};
    words_add_all(unit->imports, note->imports);
    return unit;
}

void finalist_clear(Finalist *finalist) {
    g_clear_pointer(&finalist->text, g_free);
    g_clear_pointer(&finalist->functions, g_tree_unref);
}

void unit_free(Unit *unit) {
    job_free(unit->job);
    identity_clear(&unit->identity);
    g_ptr_array_unref(unit->imports);
    g_clear_pointer(&unit->fingerprints, g_hash_table_unref);
    g_clear_pointer(&unit->sites, g_array_unref);
    g_clear_pointer(&unit->former, unit_free);
    recipe_replace(&unit->locked, NULL);
    recipe_replace(&unit->recalled, NULL);
    g_clear_pointer(&unit->edited, g_hash_table_unref);
    recipe_replace(&unit->best, NULL);
    recipe_replace(&unit->unscored, NULL);
    recipe_replace(&unit->failed, NULL);
    g_free(unit->fault);
    g_free(unit->dossier);
    finalist_clear(&unit->kept);
    finalist_clear(&unit->found);
    g_clear_pointer(&unit->functions, g_tree_unref);
    g_free(unit->source);
    g_free(unit->bitcode);
    g_free(unit);
}

void unit_guard(const Unit *unit, Recipe *recipe) {
    if (unit->keeps_bounds)
        recipe_keep_bounds(recipe);
}

Score unit_shipped_score(const Unit *unit) {
    return unit->shipped ? unit->shipped->score : unit->baseline;
}

Words *unit_list_functions(const Unit *unit) {
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(unit->fingerprints), (GCompareFunc)strcmp);
    Words *functions = words_new();
    for (const GList *name = names; name; name = name->next)
        words_add(functions, name->data);
    return functions;
}

char *unit_format_recipe(const Unit *unit, const Recipe *recipe, GStrv bodies) {
    g_autoptr(Recipe) listed = recipe_copy(recipe);
    for (char **body = bodies; *body; body++) {
        if (!fingerprints_get(unit->fingerprints, *body))
            continue;
        recipe_plan(listed, *body)->fingerprint = fingerprints_get(unit->fingerprints, *body);
        if (sequence_equal(recipe_steps(listed, *body), &listed->parts[PART_FUNCTIONS]))
            recipe_set_steps(listed, *body, NULL);
    }
    return recipe_format(listed);
}

Hash identity_slot(const Identity *identity) {
    return hash_text(hash_text(identity->flags, identity->source), identity->target);
}

bool unit_save(const Unit *unit, Store *store, GError **error) {
    g_autoptr(GBytes) bitcode = file_read(unit->bitcode, error);
    if (!bitcode)
        return false;
    g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new(
        "(^ay^aay^aaytd@ay)", unit->job->directory, words_of(unit->job->argv),
        words_of(unit->imports), unit->size, unit->seconds, variant_of_bytes(bitcode)));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(record);
    return store_put_unit(store, identity_slot(&unit->identity), unit->identity.code, bytes, error);
}

Unit *unit_restore(Store *store, Hash slot, Hash code, const char *lock_path, const char *folder) {
    g_autoptr(GBytes) bytes = store_get_unit(store, slot, code);
    g_autofree char *path = bytes ? journal_new_file(folder, ".bc") : NULL;
    if (!path)
        return NULL;
    g_autoptr(GVariant) record =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECORD_TYPE), bytes, false));
    Note note = {.path = path};
    g_autofree const char **argv = NULL;
    g_autofree const char **imports = NULL;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(record, "(^&ay^a&ay^a&aytd@ay)", &note.text, &argv, &imports, &note.size,
                  &note.seconds, &contents);
    note.argv = argv;
    note.imports = imports;
    g_autoptr(GBytes) bitcode = g_variant_get_data_as_bytes(contents);
    Unit *unit = file_write(path, bitcode, NULL) ? unit_new(&note, lock_path) : NULL;
    if (unit)
        unit->identity.code = code;
    return unit;
}

Unit *unit_restore_entry(Store *store, const Entry *entry, const char *lock_path,
                         const char *folder) {
    Unit *unit = unit_restore(store, identity_slot(&entry->identity), entry->identity.code,
                              lock_path, folder);
    if (unit) {
        identity_clear(&unit->identity);
        unit->identity = identity_copy(&entry->identity);
    }
    return unit;
}
