/* The file is sparse, and only the counters in use are ever touched. */
#include "tune/counting/tally.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void census_clear(Census *census) {
    g_clear_pointer(&census->functions, g_ptr_array_unref);
}

Score census_of_unit(const Census *census, const Unit *unit) {
    Score total = 0;
    FOR_EACH_NODE (node, census->functions->pdata[unit->number])
        total += *(const Score *)g_tree_node_value(node);
    return total;
}

bool tally_serves(const Unit *unit) {
    return strstr(unit->job->target.triple, "linux") != NULL;
}

bool tally_open(Tally *tally, const Project *project, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/counts-%d", project->journal, gettid());
    *tally = (Tally){project->units, g_strconcat(COUNTS_VARIABLE "=", path, NULL),
                     open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    off_t size = (off_t)project->units->len * COUNTS_STRIDE;
    return (tally->file >= 0 &&
            (lseek(tally->file, 0, SEEK_END) == size || ftruncate(tally->file, size) == 0)) ||
           fail(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
}

void tally_clear(Tally *tally) {
    if (tally->file >= 0)
        close(tally->file);
    g_free(tally->setting);
}

void tally_read(const Tally *tally, const Counted *const *codes, Census *census,
                GPtrArray *loaded) {
    census_clear(census);
    *census = (Census){0, g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref)};
    for (unsigned number = 0; number < tally->units->len; number++) {
        GTree *functions = scores_new();
        g_ptr_array_add(census->functions, functions);
        GStrv names = codes[number]->functions;
        size_t size = sizeof(uint64_t) * (1 + (names ? g_strv_length(names) : 0));
        off_t offset = (off_t)number * COUNTS_STRIDE;
        g_autofree uint64_t *counters = g_malloc0(size);
        if (pread(tally->file, counters, size, offset) < 0 || counters[0] == 0)
            continue;
        if (loaded)
            g_ptr_array_add(loaded, tally->units->pdata[number]);
        for (unsigned i = 0; names && names[i]; i++) {
            scores_put(functions, names[i], (Score)counters[i + 1]);
            census->total += (Score)counters[i + 1];
        }
        (void)!pwrite(tally->file, memset(counters, 0, size), size, offset);
    }
}

GBytes *tally_take(const Tally *tally, const Unit *unit) {
    off_t offset = (off_t)unit->number * COUNTS_STRIDE;
    uint64_t loads = 0;
    if (pread(tally->file, &loads, sizeof loads, offset) < 0 || loads == 0)
        return NULL;
    g_autofree uint64_t *counters = g_malloc0(COUNTS_STRIDE);
    size_t count =
        (size_t)MAX(pread(tally->file, counters, COUNTS_STRIDE, offset), 0) / sizeof *counters;
    while (count > 0 && counters[count - 1] == 0)
        count--;
    GBytes *taken = g_bytes_new(counters, count * sizeof *counters);
    (void)!pwrite(tally->file, memset(counters, 0, count * sizeof *counters),
                  count * sizeof *counters, offset);
    return taken;
}
