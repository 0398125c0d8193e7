/* Random schedules, for testing. */
#pragma once

#include "ir/machine.h"

/* Adds variants for the nests of an unoptimised module. */
void nests_draw(Machine *machine, LLVMModuleRef module, GArray *variants, GRand *random);
