/* The report: one HTML page that holds its data, its script and Chart.js, and loads nothing. */
#pragma once

#include "support/json.h"

/* `results` is an array of what `hone tune` and `hone study` print with --json. */
GBytes *page_render(const json_t *results);
