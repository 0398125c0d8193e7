/* Finds straight-line code that repeats itself, as a loop that was unrolled by hand or by macros.
 */
#pragma once

#include "ir/llvm.h"

/* `count` turns of `period` instructions each. Only the last turn's values are used after it. */
typedef struct {
    LLVMValueRef *first;
    unsigned period;
    unsigned count;
} Repeat;

/* How an operand changes from turn to turn. */
typedef enum {
    SERIES_NONE,      /* In no way that a loop could follow. */
    SERIES_INVARIANT, /* Not at all. */
    SERIES_LOCAL,     /* It is made in the same turn. */
    SERIES_CARRIED,   /* It is made in the turn before. */
    SERIES_STEPPED,   /* An integer that goes by equal steps. */
    SERIES_LISTED,    /* Other constants. */
} Series;

static inline LLVMValueRef repeat_at(const Repeat *repeat, unsigned turn, unsigned place) {
    return repeat->first[turn * repeat->period + place];
}

/* The place in a turn of the instruction that makes the value, or -1. */
int repeat_place_of(const Repeat *repeat, unsigned turn, LLVMValueRef value);

Series repeat_series(const Repeat *repeat, unsigned place, unsigned operand);

/* The longest repeat with this start and period among `length` instructions. Its count may be 1. */
Repeat repeat_find(LLVMValueRef *first, unsigned length, unsigned period);
