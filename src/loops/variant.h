/* What a recipe says about a nest: a schedule, and when it applies. A nest's variants are tried in
 * order, and the original loops come last. */
#pragma once

#include "loops/model/model.h"
#include "loops/plan/schedule.h"
#include "support/words.h"

typedef struct {
    char *function;
    unsigned number; /* In nests_list, from 1. */
    Hash hash;       /* nest_hash. */
    Shape shape;
    int64_t least_work; /* See Extents. */
    Sequence schedule;
} Variant;

#define VARIANT_KEYWORD "nest"

bool variant_is_for(const Variant *variant, const char *function, unsigned number);

/* An array of Variant that owns their strings. */
GArray *variants_new(void);

/* Adds a copy. */
void variants_add(GArray *variants, const Variant *variant);

#define FOR_EACH_VARIANT(variant, variants)                                                        \
    for (Variant *variant = (Variant *)(variants)->data;                                           \
         (variant) && (variant) < (Variant *)(variants)->data + (variants)->len; (variant)++)

/* The line `nest FUNCTION NUMBER HASH [SIZE=VALUE...] [work=LEAST] = MOVE...`. Fails with
 * ERROR_LOCK. */
bool variants_read_line(GArray *variants, const Words *line, GError **error);
void variant_write(const Variant *variant, GString *text);

/* What follows the hash. */
void variant_write_choice(const Variant *variant, GString *text);
