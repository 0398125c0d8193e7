/* LLVM's command-line options, which are process-wide. */
#pragma once

/* Puts exactly these options in force: `ours`, separated by spaces, and then the user's, which
 * win. Every other option becomes unset, which is not always the same as its default value. */
void options_use(const char *ours, const char *const *users);
