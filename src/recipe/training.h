/* Makes a unit count which way each of its choices goes, and reads the counts as a profile. */
#pragma once

#include "ir/counters.h"
#include "recipe/profile.h"

/* To unoptimised IR. It may then be optimised, and needs counters_map. */
void training_add(LLVMModuleRef module);

/* From the same IR as it was before, and the unit's stretch of the counters' file. */
GTree *training_read(LLVMModuleRef module, GBytes *stretch);
