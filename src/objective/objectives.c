/* The table of objectives. */
#include "objective/objective.h"

extern const Objective objective_size, objective_ops, objective_static_ops;

const Objective *const OBJECTIVES[] = {&objective_size, &objective_ops, &objective_static_ops,
                                       NULL};

const Objective *objective_find(const char *name) {
    const Objective *const *objective = OBJECTIVES;
    while (*objective && !g_str_equal((*objective)->name, name))
        objective++;
    return *objective;
}
