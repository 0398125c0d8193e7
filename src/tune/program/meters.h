/* Measures a program for every objective of the goal. */
#pragma once

#include "tune/program/workshop.h"

typedef struct {
    Workshop *workshop;
    Runner *runner; /* May be NULL. */
    bool is_noisy[METER_COUNT];
    /* Times are in processor cycles, which are steadier, wherever the machine can count those. */
    bool prefers_cycles;
    enum { BY_UNKNOWN, BY_EMULATOR, BY_COUNTER, BY_VALGRIND } instructions;
    double command_seconds;
} Meters;

/* A recipe and a piece for each unit. */
typedef struct {
    const GPtrArray *recipes;
    const Piece *const *pieces;
    bool is_baseline;
} Specimen;

/* Finds which objectives vary from run to run, and measures the rest. */
bool meters_open(Meters *meters, Specimen baseline, Values *known, GError **error);

/* What needs measuring only once; the others become NAN. These fail with ERROR_COMMAND if it is the
 * program's fault. */
bool meters_inspect(Meters *meters, Specimen specimen, Values *known, GError **error);

/* Runs it once, for those others. */
bool meters_lap(Meters *meters, Specimen specimen, Values *values, GError **error);

bool meters_need_laps(const Meters *meters);

/* The stack that it needs, or NAN if it does not compile. `chain` is as in chains_deepest. */
double meter_stack(const Workshop *workshop, Specimen specimen, Words *chain);

/* Runs --measure on the build in place. `setting` may be NULL, and `patience` 0 for no limit. */
bool meter_command(const Project *project, const char *setting, double patience, double *value,
                   GError **error);
