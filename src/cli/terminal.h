/* What a person at a terminal sees: the progress line, colour, and columns. */
#pragma once

#include "tune/project/progress.h"

/* A Watcher. It redraws one line of standard error, and only if that is a terminal. */
void terminal_show_progress(const Progress *progress);
void terminal_clear_progress(void);

typedef enum { STYLE_PLAIN, STYLE_BOLD } Style;

/* The escape for standard output: empty unless that is a terminal and NO_COLOR is unset. */
const char *terminal_style(Style style);

/* `45s`, `2m05s` or `1h10m`. The caller frees it. */
char *terminal_duration(double seconds);

/* A name with its control characters and stray bytes made harmless. The caller frees it. */
char *terminal_name(const char *name);
