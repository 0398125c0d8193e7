/* A recipe of pool `flags` is clang's options already. Any other for size is searched again. */
#include "export/export.h"

#include "export/hazards.h"
#include "export/ways.h"
#include "passes/knob.h"
#include "probe/crew.h"
#include "recipe/starts.h"
#include "support/interrupt.h"

static const char NEEDS_FLAGS[] =
    "for an objective but size, or under -flto, tune with --pool flags";

typedef struct {
    const Lock *lock;
    Store *store;
    const char *folder;
    GPtrArray *exports, *recipes;
    bool tries_opt;
} Work;

static void export_free(void *data) {
    Export *export = data;
    way_clear(&export->flags);
    way_clear(&export->opt);
    g_free(export);
}

static void spell_stock(const Recipe *recipe, const Target *target, Export *export) {
    const Gene *stock = recipe->parts[PART_MODULE].genes;
    const Sequence *knobs = &recipe->parts[PART_KNOBS];
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < GENE_PARAMETERS; i++)
        if (stock->values[i])
            parameter_write(&step_at(stock->kind)->parameters[i], stock->values[i],
                            g_string_append(text, " -"));
    for (unsigned i = 0; i < knobs->length; i++)
        if (!knob_at(knobs->genes[i].kind)->is_fixed)
            knob_write(&knobs->genes[i], g_string_append(text, " -"));
    g_autoptr(Words) chosen = words_split(text->str);
    export->flags = (Way){NULL, words_new(), hazards_standing_guards(target), export->entry->score};
    words_add_all(export->flags.back_options, words_of(chosen));
}

static void export_one(unsigned index, void *data) {
    const Work *work = data;
    Export *export = work->exports->pdata[index];
    const Recipe *recipe = work->recipes->pdata[index];
    g_autoptr(Unit) unit =
        unit_restore_entry(work->store, export->entry, work->lock->path, work->folder);
    export->is_link = unit && unit->job->target.is_whole;
    if (!*export->entry->recipe)
        export->obstacle = "nothing beat the baseline";
    else if (!unit)
        export->obstacle = "the store lacks this unit: run `hone tune` here first";
    else if (starts_is_stock(recipe))
        spell_stock(recipe, &unit->job->target, export);
    else if (export->is_link || !g_str_equal(export->entry->objective, "size"))
        export->obstacle = NEEDS_FLAGS;
    else
        ways_search(unit, recipe, work->tries_opt, export);
}

GPtrArray *export_entries(const Lock *lock, const GPtrArray *entries, bool tries_opt, unsigned jobs,
                          GError **error) {
    g_autoptr(GPtrArray) exports = g_ptr_array_new_with_free_func(export_free);
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        Recipe *recipe = recipe_parse(entry->recipe, lock->path, entry->line, error);
        if (!recipe)
            return NULL;
        g_ptr_array_add(recipes, recipe);
        Export export = {
            entry, .baseline = entry->baseline, {.score = SCORE_FAILED}, {.score = SCORE_FAILED}};
        g_ptr_array_add(exports, g_memdup2(&export, sizeof export));
    }
    g_autoptr(Store) store = store_open(lock->path, error);
    g_autoptr(Scratch) folder = store ? store_new_scratch(store, error) : NULL;
    if (!folder)
        return NULL;
    g_autoptr(Crew) crew = crew_new(jobs, &(Worker){});
    crew_run(crew, entries->len, export_one,
             &(Work){lock, store, folder, exports, recipes, tries_opt});
    if (interrupt_pending())
        fail(error, ERROR_INTERRUPTED, "interrupted");
    return interrupt_pending() ? NULL : g_steal_pointer(&exports);
}
