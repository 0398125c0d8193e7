/* Makes a unit count the operations that each of its functions executes. The counters lie in a file
 * that every process of a run maps, so they need no runtime library and survive any kind of exit.
 */
#pragma once

#include "ir/llvm.h"
#include "support/words.h"

/* In the run's environment: the file. Without it the unit counts for nobody. */
#define COUNTS_VARIABLE "HONE_COUNTS"

/* Unit N has the file's Nth stretch of this many bytes, as 64-bit counters. The first says how
 * often the unit was loaded, and one for each function follows. */
enum { COUNTS_STRIDE = 1 << 22 };

/* With the unit's number: what a loader must call in place of the unit's constructors. */
#define COUNTING_START "hone.start.%u"

typedef struct {
    unsigned unit;
    bool is_atomic; /* For a program with threads. */
    bool for_loader;
} Counting;

/* Returns the functions, in the order of their counters. The IR must not be optimised again. */
Words *counting_add(LLVMModuleRef module, Counting counting);
