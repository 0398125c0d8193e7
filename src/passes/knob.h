/* Knobs: options of LLVM's back end, which hold for a whole unit. In a Gene, `kind` is a row of
 * their table and the first value is the choice. Options of a single pass are step parameters. */
#pragma once

#include "support/error.h"
#include "support/parameter.h"
#include "support/sequence.h"

typedef struct {
    Parameter parameter;
    Family families;
    const char *summary;
    Tier tier;
    bool is_for_speed;    /* Of no use for size. */
    bool is_fixed;        /* Set by starting points, and never searched. */
    Family last_fails_on; /* Where no pool has its last value. */
} Knob;

unsigned knob_count(void);
const Knob *knob_at(unsigned kind);

/* `name=value`. */
void knob_write(const Gene *gene, GString *text);
bool knob_read(const char *text, Gene *gene, GError **error);

/* Sets a knob in a sequence kept in the table's order. Choice 0 unsets it. */
void knobs_set(Sequence *knobs, unsigned kind, unsigned choice);
unsigned knobs_get(const Sequence *knobs, unsigned kind);

/* All the options for the back end, separated by spaces: those that every recipe needs, and the
 * knobs that apply to the target. The caller frees them. */
char *knobs_options(const Sequence *knobs, const Target *target);
