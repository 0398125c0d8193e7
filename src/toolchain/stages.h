/* Runs parts of a compile job with clang. The back end writes to private files named after a stem,
 * so that nothing reaches the user's paths before stage_install. */
#pragma once

#include "support/error.h"
#include "toolchain/job.h"
#include "toolchain/object.h"

/* Runs a whole job of a plan and appends its diagnostics. Fails if it does. */
bool stage_run(const char *const *argv, const char *directory, GString *diagnostics,
               GError **error);

/* The same for a run that the user is not to see: its standard output is appended too. */
bool stage_try(const char *const *argv, GString *output, GError **error);

/* Source to unoptimised bitcode. Writes the dependency file and appends the diagnostics. */
bool stage_front_end(const Job *job, const char *bitcode, GString *diagnostics, GError **error);

/* The same with one more option, and with no other output. */
bool stage_front_end_with(const Job *job, const char *option, const char *bitcode);

typedef struct {
    const char *bitcode;        /* NULL: compile the source as clang does, quietly. */
    const char *const *options; /* For LLVM; may be NULL. */
    const char *stem;
    bool assembly;
    bool lists_frames; /* Writes OUTPUT_STACK_USAGE, whether or not the job asks for it. */
    double timeout;    /* Seconds; 0 for none. */
} BackEnd;

/* Where the back end writes one of its files. The caller frees it. */
char *stage_output(const BackEnd *back_end, Output output);

Words *stage_back_end_command(const Job *job, const BackEnd *back_end);

/* From bitcode, any diagnostic fails with ERROR_DIAGNOSTICS: it has lost its source position, and
 * may be about a limit of the user's (-Wframe-larger-than) that only our code passes. */
bool stage_back_end(const Job *job, const BackEnd *back_end, GError **error);

/* Runs the back end to an object, whatever the job asks for, and measures that. */
Object *stage_measure(const Job *job, const BackEnd *back_end, GError **error);

/* Puts what the back end wrote under the job's own names. */
bool stage_install(const Job *job, const BackEnd *back_end, GError **error);

/* Without the stack frames that clang prints when it dies, even of a full disk. They would bury the
 * cause. The caller frees it. */
char *stage_drop_dump(const char *output);
