/* The search for size, with the units dealt among a cluster's workers. */
#pragma once

#include "tune/hunt/pursuit.h"

/* As pursuit_search. With no deadline and no end of probes, a job takes the processor time of so
 * many plain compiles of its units. */
bool remote_search(const Pursuit *pursuit, Allowance allowance, double compiles, Progress *progress,
                   GError **error);

/* One job's side. */
bool remote_serve(const Options *options, const Method *method, GError **error);
