/* Sharing out --budget and --probes. */
#pragma once

#include "tune/hunt/hunt.h"

/* Seconds for one trial of confirm.h. */
double budget_for_trial(const Project *project);

/* Sets *budget to the one given, or chooses one that leaves about a `share` of `wanted` seconds, or
 * to 0 if there are only probes. Returns all of it but `reserve` seconds. */
Allowance budget_plan(const Project *project, double reserve, double wanted, double share,
                      double *budget);

/* The seconds that a search gets if it wants so many and no budget was given. */
double budget_usual(double wanted);
