/* What every way of compiling shares. */
#include "driver/whole.h"

Drive drive_after(GError *failure, GError **error) {
    if (!g_error_matches(failure, HONE_ERROR, ERROR_INTERRUPTED))
        return DRIVE_HAND_OVER;
    g_propagate_error(error, g_error_copy(failure));
    return DRIVE_FAILED;
}

Drive compile_plain_into(const Compile *compile, const char *objects, GError **error) {
    g_autoptr(GError) failure = NULL;
    return (compile->linker
                ? linker_run(compile->linker, objects, compile->diagnostics, &failure)
                : stage_run(words_of(compile->job->argv), NULL, compile->diagnostics, &failure))
               ? DRIVE_DONE
               : drive_after(failure, error);
}

Drive compile_plain(const Compile *compile, GError **error) {
    return compile_plain_into(compile, NULL, error);
}

bool compile_front_end(const Compile *compile, const char *bitcode, GString *diagnostics,
                       GError **error) {
    return compile->linker ? whole_front_end(compile, bitcode, error)
                           : stage_front_end(compile->job, bitcode, diagnostics, error);
}
