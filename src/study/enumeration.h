/* The exact scores of all the sequences of a space that keep its rules. */
#pragma once

#include "study/atlas.h"

#define MOST_CSV_ROWS 1000000000ULL

json_t *enumeration_summarise(const Study *study, const Atlas *atlas);

/* One row for each sequence. Replaces the file only once it is whole. */
bool enumeration_export(const Study *study, const Atlas *atlas, const char *path, GError **error);
