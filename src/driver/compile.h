/* One compile job of a call, or its link under -flto (whole.h). */
#pragma once

#include "driver/driver.h"
#include "toolchain/linker.h"
#include "toolchain/stages.h"

typedef struct {
    const Call *call;
    const Job *job;
    const char *source;   /* Resolved. */
    const char *stem;     /* For its private files. */
    GString *diagnostics; /* To show once the whole call has succeeded. */
    Linker *linker;       /* NULL but for a link. */
} Compile;

/* Compiles plainly, and notes the unit in a journal. If it could, it sets *captured to the object.
 */
Drive compile_capture(const Compile *compile, const char *journal, const char *bitcode,
                      Object **captured, GError **error);

/* The same, for `hone tune`. */
Drive compile_record(const Compile *compile, GError **error);

/* Compiles with the unit's recipe, or plainly if it has none. */
Drive compile_replay(const Compile *compile, GError **error);

/* Compiles the bitcode that the journal supplies for the unit, or plainly if there is none. */
Drive compile_supplied(const Compile *compile, GError **error);

/* Plainly the first time, and after that from a copy. */
Drive compile_once(const Compile *compile, GError **error);

Drive compile_plain(const Compile *compile, GError **error);

/* The same, but a link leaves the objects that it compiled in this folder, if it is not NULL. */
Drive compile_plain_into(const Compile *compile, const char *objects, GError **error);

bool compile_front_end(const Compile *compile, const char *bitcode, GString *diagnostics,
                       GError **error);

/* What to do after a stage of clang's has failed: stop on a signal, or else let clang try. */
Drive drive_after(GError *failure, GError **error);
