/* Entries of compiles that this run did not record stay as they are. */
#include "tune/confirm/locking.h"

#include "recipe/lock_profiles.h"

#include <fcntl.h>
#include <sys/stat.h>

static bool is_superseded(const Entry *entry, const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++) {
        const Identity *unit = &((const Unit *)units->pdata[i])->identity;
        const Identity *old = &entry->identity;
        if (g_str_equal(old->source, unit->source) && g_str_equal(old->target, unit->target) &&
            (old->flags == unit->flags || old->code == unit->code) && !entry->other_llvm)
            return true;
    }
    return false;
}

static void add_entry(Lock *lock, const Project *project, const Unit *unit,
                      const Finalist *finalist) {
    g_autofree char *goal = goal_format(&project->options->goal);
    lock_add(lock,
             &(Entry){unit->identity, goal, unit->baseline,
                      finalist ? finalist->score : unit->baseline, finalist ? finalist->text : ""});
}

Lock *locking_compose(const Project *project, const Finalist *const *finalists) {
    const Lock *old = project->lock;
    g_autoptr(Lock) lock = lock_new(old->path);
    for (unsigned i = 0; i < old->entries->len; i++)
        if (!is_superseded(old->entries->pdata[i], project->units))
            lock_add(lock, old->entries->pdata[i]);
    for (unsigned i = 0; i < project->units->len; i++)
        if (finalists[i])
            add_entry(lock, project, project->units->pdata[i], finalists[i]);
    /* Without an entry of its own, a unit would borrow one for its source under other flags. */
    for (unsigned i = 0; i < project->units->len; i++)
        if (!finalists[i] && lock_find(lock, &((Unit *)project->units->pdata[i])->identity))
            add_entry(lock, project, project->units->pdata[i], finalists[i]);
    return g_steal_pointer(&lock);
}

bool locking_write(const Project *project, const Finalist *const *finalists, struct timespec date,
                   GError **error) {
    const char *path = project->options->lock_path;
    g_autoptr(Lock) lock = locking_compose(project, finalists);
    if (!lock_save_profiles(lock, error))
        return false;
    g_autofree char *text = lock_format(lock);
    g_autofree char *present = NULL;
    if (g_file_get_contents(path, &present, NULL, NULL) && g_str_equal(present, text))
        return true;
    g_autofree char *real = realpath(path, NULL);
    if (!g_file_set_contents(real ? real : path, text, -1, error))
        return false;
    utimensat(AT_FDCWD, path, (struct timespec[]){date, date}, 0);
    lock_sweep_profiles(lock);
    return true;
}

bool locking_ensure(const char *path, GError **error) {
    g_autoptr(Lock) empty = lock_new(path);
    g_autofree char *text = lock_format(empty);
    return g_file_test(path, G_FILE_TEST_EXISTS) || g_file_set_contents(path, text, -1, error);
}
