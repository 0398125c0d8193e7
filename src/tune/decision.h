/* The end of a run that measures whole builds. */
#pragma once

#include "tune/course.h"

/* Chooses among the ranked finalists, writes the lock and leaves its build in place. */
bool decision_make(Course *course, GError **error);
