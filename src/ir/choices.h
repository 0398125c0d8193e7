/* The places where a function chooses, and the weights that a profile gives them. */
#pragma once

#include "ir/llvm.h"

#include <stdint.h>

/* Its branches, switches, computed jumps, scalar selects and calls through pointers, in order. */
GPtrArray *choices_list(LLVMValueRef function);

/* A profile has these numbers for a call: how often it ran, and then for each of its commonest
 * targets the choice_target and how often it was called. */
enum { CALL_TARGETS = 2, CALL_WAYS = 1 + 2 * CALL_TARGETS };

uint64_t choice_target(LLVMValueRef function);

/* How many numbers a profile has for it: one for each successor, of which the first to a block
 * counts for all; for a select true and then false; or CALL_WAYS. */
unsigned choice_ways(LLVMValueRef choice);

/* How many a profile has for the function: its entries, and then the ways of each choice. */
unsigned choices_count_ways(const GPtrArray *choices);

/* Appends the counts of its entries and its edges to `summary`. */
void function_set_counts(LLVMValueRef function, const GPtrArray *choices, const uint64_t *counts,
                         GArray *summary);

/* Tells passes which counts are hot. It sorts `counts`, which has all of the module's. */
void module_set_summary(LLVMModuleRef module, GArray *counts, uint64_t most_entries,
                        unsigned functions);

/* The attribute of a function that the training run never entered. LLVM takes no notice of it. */
#define IDLE_ATTRIBUTE "hone-idle"

/* Its entries by the profile, as passes have kept them; 0 if it has none. */
double function_entries(LLVMValueRef function);

/* The chance that a choice other than a call goes its Nth way: by its weights, or else even. */
double choice_chance(LLVMValueRef choice, unsigned way);

/* The same for any terminator, over all its ways to one block. */
double jump_chance(LLVMValueRef terminator, LLVMBasicBlockRef to);
