/* Searches schedules for the program's hot loop nests, each by itself. */
#pragma once

#include "tune/hunt/hunt.h"
#include "tune/nests/record.h"
#include "tune/program/factors.h"

/* Offers what it finds as factors, and returns an array that owns a Record for every nest of the
 * open units. It takes a part of the allowance that goes with the nests' part of the run. If that
 * is most of it, it may go on until `latest`. */
GPtrArray *nests_search(Factors *factors, const Method *method, Allowance allowance, double latest,
                        GError **error);
