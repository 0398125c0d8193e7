/* The light cleaning that lets nests be read. Nests are numbered in IR that has had it. */
#pragma once

#include "ir/machine.h"

/* For some tunable functions of one module. Each keeps its meaning, and loses its profile. A
 * function that is inlined into another may be gone afterwards, so they go by name. */
bool nests_prepare(Machine *machine, LLVMModuleRef module, const GPtrArray *names, GError **error);
