/* Names and scores as JSON. Not for the drivers, which do not link Jansson. */
#pragma once

#include "support/score.h"

#include <jansson.h>

/* Any bytes as a string; NULL as null. */
json_t *json_text(const char *text);

/* A whole number where the score is one, and null where there is no score. */
json_t *json_score(Score score);

static inline const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* SCORE_FAILED for null. */
static inline double json_get_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : SCORE_FAILED;
}
