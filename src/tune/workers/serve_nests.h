/* The worker's side of the requests about loop nests. */
#pragma once

#include "ir/machine.h"

/* These are as the other requests for files. `variants` are those of the request's recipe. */
GVariant *serve_sightings(Machine *machine, LLVMModuleRef module, GError **error);
GVariant *serve_gauges(Machine *machine, LLVMModuleRef module, const GArray *variants,
                       GError **error);
GVariant *serve_starts(Machine *machine, LLVMModuleRef module, const GArray *variants,
                       bool reassociates, GError **error);
GVariant *serve_trial(Machine *machine, LLVMModuleRef module, const GArray *variants,
                      bool reassociates, GError **error);
GVariant *serve_rigs(Machine *machine, LLVMModuleRef module, const GArray *variants,
                     GError **error);

/* On the last rigs. */
GVariant *serve_lap(GVariant *arguments, GError **error);

void serve_forget_rigs(void);
