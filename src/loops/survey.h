/* What nests a unit has, and with what sizes a run enters them. */
#pragma once

#include "ir/machine.h"
#include "loops/variant.h"

typedef struct {
    const char *function;
    unsigned number;
    unsigned outer; /* The number of the nest that it lies in, or 0. */
    Hash hash;
    unsigned depth;
    uint32_t sizes, flags; /* As in a Shape's `given`. */
    const char *file;      /* These two are empty and 0 without debug information. */
    unsigned line;
    const char *reason; /* Why it cannot be transformed, or NULL. */
} Sighting;

/* A Sighting lives only during the call. The module is unoptimised, and is changed. */
bool nests_survey(Machine *machine, LLVMModuleRef module,
                  void (*report)(const Sighting *sighting, void *data), void *data, GError **error);

/* So many nests of one unit can be watched at a time. */
enum { MOST_WATCHED = 128 };

/* Makes the nests that these name count their shapes. The IR may then be optimised, and needs
 * counters_map. */
bool shapes_watch(Machine *machine, LLVMModuleRef module, const GArray *variants, GError **error);

typedef struct {
    Shape shape; /* It gives nothing, though it has every value. */
    double calls;
} Occurrence;

/* For the Nth of those, from the unit's stretch of the counters' file. Of many, a sample. */
GArray *shapes_read(GBytes *stretch, unsigned index);
