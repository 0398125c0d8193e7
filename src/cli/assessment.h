/* The outcome of tuning a program as a whole, for people and as JSON. */
#pragma once

#include "support/json.h"
#include "tune/tune.h"

void assessment_print_table(const Options *options, const Assessment *assessment);

/* Why the baseline or the lock stays, or NULL; and anything else worth knowing. */
const char *assessment_ending(const Assessment *assessment);
void assessment_print_notes(const Options *options, const Assessment *assessment);

/* Fields for the summary. */
json_t *assessment_describe(const Options *options, const Assessment *assessment);
