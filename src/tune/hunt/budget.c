/* A budget covers everything from the first build on. */
#include "tune/hunt/budget.h"

/* Bounds on the search's part of a budget that was not given, in seconds. */
static const double SHORTEST_DEFAULT = 2;
static const double LONGEST_DEFAULT = 600;
static const double SHORTEST_SHARE = 0.3; /* For a search of only what has changed. */

/* A trial takes the first build and check so many times over. */
static const double TRIAL_BUILDS = 1.25;
static const double SPARE_SECONDS = 0.15;

/* Stands in for a limit that was not given. */
static const double FOREVER = 1e9;
static const long COUNTLESS = 1L << 50;

double budget_for_trial(const Project *project) {
    return build_is_in_place(project->build) ? TRIAL_BUILDS * build_seconds(project->build) : 0;
}

double budget_usual(double wanted) {
    return CLAMP(wanted, SHORTEST_DEFAULT, LONGEST_DEFAULT);
}

Allowance budget_plan(const Project *project, double reserve, double wanted, double share,
                      double *budget) {
    const Options *options = project->options;
    reserve += SPARE_SECONDS;
    *budget = options->budget;
    if (options->budget == 0 && options->probes == 0)
        *budget = clock_now() - project->start + reserve +
                  MAX(share * budget_usual(wanted), SHORTEST_SHARE);
    return (Allowance){project->start + (*budget > 0 ? *budget - reserve : FOREVER),
                       options->probes ? options->probes : COUNTLESS};
}
