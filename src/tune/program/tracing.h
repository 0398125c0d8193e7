/* Counts the machine instructions of a run, and the bits that flip between them. */
#pragma once

#include "tune/program/meters.h"

/* For the build in place. The first call finds out how it can be done. */
bool tracing_run(Meters *meters, Values *known, GError **error);
