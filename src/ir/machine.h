/* An LLVM context set up for one target: it reads bitcode, runs passes and generates code. */
#pragma once

#include "ir/llvm.h"
#include "support/error.h"
#include "support/target.h"

typedef struct Machine Machine;

/* `target` must outlive the machine, and the machine its modules. */
Machine *machine_new(const Target *target, GError **error);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

const Target *machine_target(const Machine *machine);

LLVMModuleRef machine_read(Machine *machine, GBytes *bitcode, GError **error);
LLVMModuleRef machine_load(Machine *machine, const char *path, GError **error);

typedef struct {
    const char *passes;  /* As `opt -passes=` spells them. */
    const char *options; /* In force while they run, separated by spaces; may be NULL. */
} Pipeline;

/* Both first put use lists in a canonical order, so that the result depends on the IR alone and
 * not on how it came about. */
bool machine_run(Machine *machine, LLVMModuleRef module, Pipeline pipeline, GError **error);
bool machine_run_function(Machine *machine, LLVMValueRef function, Pipeline pipeline,
                          GError **error);

/* Generates position-independent code for a JIT linker: `quickly`, or code that runs quickly. */
LLVMMemoryBufferRef machine_emit_to_load(Machine *machine, LLVMModuleRef module, bool quickly,
                                         GError **error);

/* Generates an object, close to the one that clang would. Leaves the module fit only to dispose. */
LLVMMemoryBufferRef machine_emit(Machine *machine, LLVMModuleRef module, const char *options,
                                 GError **error);
