/* What the trails of a search's probes have shown of the state graph. With it a search can tell,
 * without a probe, that a gene will do nothing or that a string will end where another has. */
#pragma once

#include "support/sequence.h"

typedef struct Chart Chart;

Chart *chart_new(void);
void chart_free(Chart *chart);

/* `trail` is as in search_tell. */
void chart_record(Chart *chart, const Sequence *string, const Hash *trail);

/* Removes the genes that are known to lead back to a state that the string has been in. Returns
 * whether the string is known to end in a state that has been scored. */
bool chart_shorten(const Chart *chart, Sequence *string);
