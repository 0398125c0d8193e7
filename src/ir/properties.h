/* Cheap counts that describe a piece of code, from its instructions and its flow graphs. */
#pragma once

#include "ir/llvm.h"

typedef enum {
    PROPERTY_INSTRUCTIONS,
    PROPERTY_FUNCTIONS,
    PROPERTY_LOCAL_FUNCTIONS,
    PROPERTY_INLINE_FUNCTIONS, /* Those of which a linker keeps one copy. */
    PROPERTY_ARGUMENTS,
    PROPERTY_BLOCKS,
    PROPERTY_JOINS,
    PROPERTY_LOOPS,
    PROPERTY_LOOP_DEPTH,
    PROPERTY_CASES,
    PROPERTY_RETURNED_VALUES,
    PROPERTY_PHIS,
    PROPERTY_SELECTS,
    PROPERTY_CALLS,
    PROPERTY_REPEATED_CALLS,
    PROPERTY_LOCAL_CALLS,
    PROPERTY_LOADS,
    PROPERTY_STORES,
    PROPERTY_VARIABLES,
    PROPERTY_FIELDS,
    PROPERTY_FAR_FIELDS,
    PROPERTY_SUBSCRIPTS,
    PROPERTY_SUMS,
    PROPERTY_PRODUCTS,
    PROPERTY_BIT_OPERATIONS,
    PROPERTY_CASTS,
    PROPERTY_REAL_OPERATIONS,
    PROPERTY_LARGE_CONSTANTS,
    PROPERTY_REPEATED_CONSTANTS,
    PROPERTY_MOST_USES,
    PROPERTY_HEAT, /* Operations that a run executed there. The IR does not give it. */
    PROPERTY_COUNT,
} Property;

typedef struct {
    double of[PROPERTY_COUNT];
} Properties;

/* They are part of the formats of the store and the model. */
extern const char *const PROPERTY_NAMES[PROPERTY_COUNT];

Properties properties_of_function(LLVMValueRef function);
Properties properties_of_module(LLVMModuleRef module);

/* As words like `loops=2`, without those that are 0. The caller frees it. */
char *properties_format(const Properties *properties);

/* Words that it does not know are passed over. */
Properties properties_parse(const char *text);
