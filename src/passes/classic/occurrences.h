/* The expressions of a function that code motion could improve, and where each occurs. */
#pragma once

#include "passes/classic/motion.h"

typedef struct {
    LLVMValueRef instruction;
    unsigned place;
    LLVMValueRef repeats; /* An earlier one in its block that has its value, or NULL. */
    bool is_first_good;   /* It has the value that the expression had on entry to the block. */
} Occurrence;

typedef struct {
    GArray *occurrences; /* In order. */
} Expression;

static inline const Occurrence *occurrence_at(const Expression *expression, unsigned index) {
    return &g_array_index(expression->occurrences, Occurrence, index);
}

typedef struct {
    Facts facts;
    GPtrArray *expressions; /* By their index in the sets. */
} Survey;

Survey *survey_take(const Flow *flow);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
