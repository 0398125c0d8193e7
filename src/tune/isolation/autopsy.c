/* It is kept short: `hone isolate` can go on from the recipe that it leaves. */
#include "tune/isolation/autopsy.h"

#include "recipe/sieves.h"
#include "tune/isolation/dossier.h"

enum { MOST_TRIALS = 60 };

bool autopsy(Project *project, Unit *unit, double deadline, Recipe **repaired, GError **error) {
    g_autoptr(GPtrArray) recipes = recipes_new(project->units->len);
    g_autoptr(Recipe) rest = recipe_copy(recipes->pdata[unit->number] = unit->failed);
    unit->failed = NULL;
    g_autoptr(Fault) fault = isolate(project, recipes, (Effort){MOST_TRIALS, deadline}, error);
    if (!fault || fault->symptom == SYMPTOM_NONE)
        return fault != NULL;
    g_autofree char *root = g_path_get_dirname(project->options->lock_path);
    g_autofree char *name = g_strdelimit(g_strdup(unit->identity.source), "/", '_');
    unit->fault = fault_describe(fault);
    unit->dossier = g_build_filename(root, STORE_FOLDER, STORE_FAULTS, name, NULL);
    /* A fault that cannot be filed is still kept out of the lock. */
    if (!dossier_write(project, fault, unit->dossier, false, &(Dossier){}, NULL))
        g_clear_pointer(&unit->dossier, g_free);
    const Culprit *culprit = &g_array_index(fault->culprits, Culprit, 0);
    if (!fault->is_least || fault->needs_no_recipe ||
        !recipe_drop_culprit(rest, culprit->recipe, culprit->functions))
        return true;
    unit_guard(unit, rest);
    *repaired = g_steal_pointer(&rest);
    return true;
}
