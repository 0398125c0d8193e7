/* A study on a cluster. Jobs only fill the store: the study then runs as on one machine, and finds
 * its scores there. */
#pragma once

#include "study/study.h"

/* Sends a job for each errand, which runs the same study in a copy of the working directory. */
bool study_send(Study *study, const json_t *errands, GError **error);
