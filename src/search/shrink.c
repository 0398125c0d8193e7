/* Delta debugging (Zeller and Hildebrandt) by complements alone: runs of items are left out, and
 * the runs are halved until they are single items. */
#include "search/shrink.h"

#include <glib.h>

typedef struct {
    unsigned count;
    bool *kept;
    FaultTest test;
    void *data;
} Shrinking;

/* Tries each run of so many kept items once, and says whether any could go. */
static Showing sweep(const Shrinking *shrinking, unsigned run) {
    Showing result = SHOWING_NO;
    size_t size = shrinking->count * sizeof(bool);
    for (unsigned at = 0; at < shrinking->count;) {
        g_autofree bool *fewer = g_memdup2(shrinking->kept, size);
        unsigned taken = 0;
        for (; at < shrinking->count && taken < run; at++) {
            taken += fewer[at];
            fewer[at] = false;
        }
        Showing showing = taken ? shrinking->test(fewer, shrinking->data) : SHOWING_NO;
        if (showing == SHOWING_UNKNOWN)
            return showing;
        if (showing == SHOWING_YES) {
            memcpy(shrinking->kept, fewer, size);
            result = showing;
        }
    }
    return result;
}

bool shrink(unsigned count, bool *kept, FaultTest test, void *data) {
    for (unsigned i = 0; i < count; i++)
        kept[i] = true;
    for (unsigned run = (count + 1) / 2;; run = (run + 1) / 2) {
        Showing showing = sweep(&(Shrinking){count, kept, test, data}, run);
        if (showing == SHOWING_UNKNOWN || (run <= 1 && showing == SHOWING_NO))
            return showing == SHOWING_NO;
    }
}
