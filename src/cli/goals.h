/* The options that say what to minimise and how to measure it. */
#pragma once

#include "cli/options.h"

/* Fails with ERROR_USAGE. */
bool goals_read(const Typed *typed, Options *options, GError **error);
