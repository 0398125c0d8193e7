/* One compile job of clang's plan (`clang -cc1` or `flang -fc1`): one source to one object or
 * assembly file. */
#pragma once

#include "support/hash.h"
#include "support/target.h"
#include "support/words.h"
#include "toolchain/drivers.h"

#define SOURCE_LANGUAGES "c c++ cpp-output c++-cpp-output f95 f95-cpp-input"

/* The files that a job's back end writes. */
typedef enum { OUTPUT_MAIN, OUTPUT_SPLIT_DWARF, OUTPUT_STACK_USAGE, OUTPUT_COUNT } Output;

/* The strings point into `argv`. */
typedef struct {
    Words *argv;
    char *directory; /* Where it runs. */
    Words *shared;   /* Without action, input, outputs and dependency options. */
    Words *back_end; /* Likewise, for clang to compile its bitcode. */
    Words *dependency_options;
    const char *language;
    const char *source;
    const char *outputs[OUTPUT_COUNT]; /* NULL where not asked for. */
    const char *dependency_file;       /* Likewise. */
    bool emits_assembly;
    bool is_fortran;
    const char *handover; /* Why it must run as it stands, or NULL. */

    Target target;
    char *target_name; /* Triple, processor, level and relocation model: recipes do not cross these.
                        */
    Hash flags;        /* Everything else that can change the code, without paths. */
    Hash setting;      /* The same without macros, which often hold a date or a revision. */

    GString *features; /* These two back `target`. */
    Words *options;
} Job;

/* NULL if this is not a job of a compiler proper (a link, say). One for IR is taken to be for a
 * whole program. */
Job *job_parse(const char *const *argv, const char *directory);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* From the hash of its unoptimised IR. Where this agrees, a recipe makes the same code. */
Hash job_code(const Job *job, Hash module);

/* Tells the jobs of one build apart. */
Hash job_key(const Job *job);
