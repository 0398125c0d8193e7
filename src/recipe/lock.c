/* Finding a lock, and finding entries in it. */
#include "recipe/lock.h"

#include "support/files.h"

char *lock_locate(const char *folder) {
    g_autofree char *path = g_build_filename(folder, LOCK_NAME, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    g_autofree char *parent = g_path_get_dirname(folder);
    return g_str_equal(parent, folder) ? NULL : lock_locate(parent);
}

char *lock_locate_for(const char *source, const char *working_directory) {
    g_autofree char *folder = g_path_get_dirname(source);
    char *found = lock_locate(folder);
    return found ? found : lock_locate(working_directory);
}

char *lock_source_name(const char *lock_path, const char *source) {
    g_autofree char *folder = g_path_get_dirname(lock_path);
    return path_relative(folder, source);
}

Identity identity_copy(const Identity *identity) {
    return (Identity){g_strdup(identity->source), g_strdup(identity->target), identity->flags,
                      identity->code};
}

void identity_clear(Identity *identity) {
    g_clear_pointer(&identity->source, g_free);
    g_clear_pointer(&identity->target, g_free);
}

static int compare_hashes(Hash a, Hash b) {
    return (a > b) - (a < b);
}

int identity_compare(const Identity *a, const Identity *b) {
    int order = strcmp(a->source, b->source);
    order = order ? order : strcmp(a->target, b->target);
    order = order ? order : compare_hashes(a->flags, b->flags);
    return order ? order : compare_hashes(a->code, b->code);
}

static void entry_free(void *data) {
    Entry *entry = data;
    identity_clear(&entry->identity);
    g_free(entry->objective);
    g_free(entry->recipe);
    g_free(entry);
}

Lock *lock_new(const char *path) {
    Lock *lock = g_new(Lock, 1);
    *lock = (Lock){g_strdup(path), g_ptr_array_new_with_free_func(entry_free)};
    return lock;
}

void lock_free(Lock *lock) {
    g_ptr_array_unref(lock->entries);
    g_free(lock->path);
    g_free(lock);
}

void lock_add(Lock *lock, const Entry *entry) {
    Entry *copy = g_memdup2(entry, sizeof *entry);
    copy->identity = identity_copy(&entry->identity);
    copy->objective = g_strdup(entry->objective);
    copy->recipe = g_strdup(entry->recipe);
    g_ptr_array_add(lock->entries, copy);
}

const Entry *lock_find(const Lock *lock, const Identity *identity) {
    const Entry *best = NULL;
    int best_agreement = -1;
    for (unsigned i = 0; i < lock->entries->len; i++) {
        const Entry *entry = lock->entries->pdata[i];
        const Identity *other = &entry->identity;
        int agreement = 2 * (other->code == identity->code) + (other->flags == identity->flags);
        if (agreement > best_agreement && !entry->other_llvm &&
            g_str_equal(other->source, identity->source) &&
            g_str_equal(other->target, identity->target)) {
            best = entry;
            best_agreement = agreement;
        }
    }
    return best;
}
