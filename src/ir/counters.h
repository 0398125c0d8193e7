/* Counters for code that measures itself. They lie in a file that every process of a run maps, so
 * they need no runtime library and survive any kind of exit. */
#pragma once

#include "ir/llvm.h"

/* In the run's environment: the file. Without it the unit counts for nobody. */
#define COUNTS_VARIABLE "HONE_COUNTS"

/* Unit N has the file's Nth stretch of this many bytes, as 64-bit counters. The first says how
 * often the unit was loaded. */
enum { COUNTS_STRIDE = 1 << 22 };

/* With the unit's number: what a loader must call in place of the unit's constructors. */
#define COUNTING_START "hone.start.%u"

typedef struct {
    unsigned unit;
    bool is_atomic; /* For a program with threads. */
    bool for_loader;
} Counting;

typedef struct {
    LLVMValueRef address;
    LLVMTypeRef type;
    bool is_atomic;
} Counter;

/* Lets every function write to memory, and returns those that can count. */
GPtrArray *counters_prepare(LLVMModuleRef module);

/* The array, with room for so many. It outlasts any pass. */
LLVMValueRef counters_new(LLVMModuleRef module, size_t count);

void counter_add(LLVMBuilderRef builder, Counter counter, LLVMValueRef amount);

/* Adds the code that puts the array in the file. The IR must not be optimised again. */
void counters_map(LLVMModuleRef module, Counting counting);
