/* What a call can tell from its environment. */
#include "driver/driver.h"

#include "recipe/lock.h"
#include "store/journal.h"
#include "support/files.h"

char *call_lock(const Call *call, const char *source) {
    const char *named = g_getenv(LOCK_VARIABLE);
    if (named && *named)
        return path_resolve(call->directory, named);
    g_autofree char *path = path_resolve(call->directory, source);
    return lock_locate_for(path, call->directory);
}

bool call_is_in_phase(const Call *call, const char *phase) {
    return g_strcmp0(call->phase, phase) == 0;
}

void call_note_handover(const Call *call, const char *reason) {
    if (call->journal)
        journal_write(call->journal, &(Note){NOTE_HANDOVER, reason});
}
