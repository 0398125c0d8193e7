/* Sets up a hunt of one unit, with one worker, from the note that the driver left. */
#include "tune/offhand/offhand.h"

#include "recipe/constraints.h"
#include "recipe/handoff.h"
#include "support/process.h"
#include "tune/offhand/incremental.h"
#include "tune/offhand/quick.h"

typedef struct {
    const char *lock_path;
    Unit *unit;
} Finding;

static void find_unit(const Note *note, void *data) {
    Finding *finding = data;
    finding->unit = unit_new(note, finding->lock_path);
}

/* A compile does not fail for want of a store. That `hone tune` holds it is not worth a remark. */
static Store *open_store(const Handoff *handoff, char **remark, GError **error) {
    g_autoptr(GError) failure = NULL;
    Store *store = g_str_equal(handoff->mode, MODE_INCREMENTAL)
                       ? store_share(handoff->lock_path, &failure)
                       : NULL;
    if (failure && failure->code != ERROR_BUSY)
        *remark = g_strconcat("nothing is remembered: ", failure->message, NULL);
    return store ? store : store_new_in_memory(error);
}

Recipe *offhand_choose(const Handoff *handoff, char **remark, GError **error) {
    g_autofree char *notes = g_strconcat(handoff->stem, HANDOFF_NOTES, NULL);
    Finding finding = {handoff->lock_path};
    journal_drain(notes, find_unit, &finding);
    g_autoptr(Unit) unit = finding.unit;
    if (!unit) {
        fail(error, ERROR_FAILED, "the plain compile was not recorded");
        return NULL;
    }
    g_autoptr(Knowledge) knowledge =
        knowledge_load(NULL, family_name(unit->job->target.family), error);
    g_autoptr(Store) store = knowledge ? open_store(handoff, remark, error) : NULL;
    g_autoptr(Prober) prober = store ? prober_new(store, objective_find("size"), 1) : NULL;
    if (!prober || !prober_survey(prober, unit, error))
        return NULL;
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GArray) milestones = g_array_new(false, false, sizeof(Milestone));
    g_ptr_array_add(units, unit);
    Bounds bounds = {POOLS[0], USUAL_LENGTH, .is_for_size = true};
    constraints_declare(&bounds.pool, &bounds.rules);
    Hunt hunt = {prober, &(Judge){prober}, units,       &bounds,    METHODS[0], 0,
                 1,      progress_ignore,  clock_now(), milestones, knowledge};
    g_mutex_init(&hunt.mutex);
    Recipe *recipe = g_str_equal(handoff->mode, MODE_QUICK)
                         ? quick_choose(&hunt, unit)
                         : incremental_choose(&hunt, unit, handoff->lock_path, error);
    g_mutex_clear(&hunt.mutex);
    return recipe;
}
