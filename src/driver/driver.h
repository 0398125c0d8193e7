/* The drop-in compilers. One program serves as hone-cc, hone-c++ and hone-fc. */
#pragma once

#include "support/error.h"
#include "toolchain/arguments.h"

/* One call of a driver. */
typedef struct {
    const char *clang; /* Or flang. */
    const Arguments *arguments;
    const char *directory;
    const char *mode;    /* One that needs no lock (handoff.h); otherwise NULL. */
    const char *journal; /* Under `hone tune`, with `phase`; otherwise both are NULL. */
    const char *phase;
    double loading; /* Processor seconds that it took to start, which a forked clang is spared. */
} Call;

typedef enum {
    DRIVE_DONE,
    DRIVE_HAND_OVER, /* Clang should run the whole command, and word any diagnostics. */
    DRIVE_FAILED,    /* With an error. */
} Drive;

/* DRIVE_DONE if the call may have work for `drive`. This is quick, and runs no program. */
Drive drive_consider(const Call *call, GError **error);

/* Runs clang's plan for the call, with recipes in place of the compile jobs that have one. */
Drive drive(const Call *call, GError **error);

/* The lock in force for a source as typed, or NULL. The caller frees it. */
char *call_lock(const Call *call, const char *source);

bool call_is_in_phase(const Call *call, const char *phase);

/* Tells `hone tune`, if it is listening, that a compile went to clang untouched. */
void call_note_handover(const Call *call, const char *reason);
