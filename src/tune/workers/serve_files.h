/* The requests of protocol.h that name a job and its bitcode file. Each starts from a fresh
 * context, as a replay does. */
#pragma once

#include "tune/workers/protocol.h"

#include <glib.h>

GVariant *serve_file(Request request, GVariant *arguments, GError **error);
