/* The results of studies, for people. Each is printed from its JSON, so the two cannot differ. */
#pragma once

#include "support/json.h"

void findings_print_enumeration(const json_t *result);
void findings_print_landscape(const json_t *result);
void findings_print_comparison(const json_t *result);
void findings_print_subspace(const json_t *result);
void findings_print_scores(const json_t *result);
