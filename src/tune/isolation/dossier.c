/* Stock tools know nothing of per-function steps or of hone's order of uses, so their script may
 * miss the fault. It is therefore run, and replaced by one that uses hone if it does. */
#include "tune/isolation/dossier.h"

#include "recipe/handoff.h"
#include "support/files.h"
#include "support/process.h"
#include "tune/isolation/script.h"

#include <errno.h>
#include <glib/gstdio.h>

bool dossier_check_folder(const char *folder, GError **error) {
    g_autofree char *script = g_build_filename(folder, DOSSIER_SCRIPT, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return !g_file_test(folder, G_FILE_TEST_EXISTS) || (listing && !g_dir_read_name(listing)) ||
           (g_file_get_contents(script, &text, NULL, NULL) &&
            g_str_has_prefix(text, SCRIPT_HEAD)) ||
           fail(error, ERROR_FAILED, "%s is in the way; name another folder with -o", folder);
}

/* With the recipe's marks in it, and no step run. */
static bool write_opened(const Project *project, const Culprit *culprit, const char *path,
                         GError **error) {
    g_autoptr(Recipe) marks = recipe_copy(culprit->recipe);
    memset(marks->parts, 0, sizeof marks->parts);
    FOR_EACH_NODE (node, marks->functions)
        g_clear_pointer(&((FunctionPlan *)g_tree_node_value(node))->steps, g_free);
    g_auto(Applied) applied = {};
    return prober_apply(project->prober, culprit->unit, marks, FLAVOUR_PLAIN, path, &applied,
                        error);
}

static bool write_inputs(const Project *project, const Fault *fault, const char *folder,
                         bool is_stock, GError **error) {
    for (unsigned i = 0; i < fault->culprits->len; i++) {
        const Culprit *culprit = &g_array_index(fault->culprits, Culprit, i);
        g_autofree char *name = script_stem(fault, i);
        g_autofree char *bitcode = g_strconcat(folder, "/", name, HANDOFF_INPUT, NULL);
        g_autofree char *recipe = g_strconcat(folder, "/", name, DOSSIER_RECIPE, NULL);
        g_autofree char *text = recipe_format(culprit->recipe);
        if (!g_file_set_contents(recipe, text, -1, error) ||
            !(is_stock ? write_opened(project, culprit, bitcode, error)
                       : file_copy(culprit->unit->bitcode, bitcode, error)))
            return false;
    }
    return true;
}

static bool write_version(const Project *project, const Fault *fault, const char *folder,
                          bool confirms, Dossier *dossier, GError **error) {
    g_autofree char *path = g_build_filename(folder, DOSSIER_SCRIPT, NULL);
    g_autofree char *script = script_compose(project, fault, dossier->is_stock);
    g_auto(Outcome) outcome = {};
    bool done =
        g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0777, error) &&
        write_inputs(project, fault, folder, dossier->is_stock, error) &&
        (!confirms ||
         process_run(&(Command){WORDS("/bin/sh", path), .detached = true}, &outcome, error));
    dossier->is_confirmed = outcome.status == SCRIPT_SHOWS;
    return done;
}

/* Those of an earlier fault. The user may have put other files beside them. */
static void remove_inputs(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, "unit") &&
            (g_str_has_suffix(name, HANDOFF_INPUT) || g_str_has_suffix(name, DOSSIER_RECIPE)))
            g_unlink(path);
    }
}

bool dossier_write(const Project *project, const Fault *fault, const char *folder, bool confirms,
                   Dossier *dossier, GError **error) {
    if (!dossier_check_folder(folder, error))
        return false;
    remove_inputs(folder);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, ERROR_FAILED, "cannot create %s: %s", folder, g_strerror(errno));
    *dossier = (Dossier){confirms && script_can_be_stock(fault)};
    if (dossier->is_stock && write_version(project, fault, folder, true, dossier, NULL) &&
        dossier->is_confirmed)
        return true;
    dossier->is_stock = false;
    return write_version(project, fault, folder, confirms, dossier, error);
}
