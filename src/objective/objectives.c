/* The table of objectives. */
#include "objective/objective.h"

extern const Objective objective_size, objective_ops, objective_static_ops;

#define OBJECTIVE(...) (&(const Objective){__VA_ARGS__})

const Objective *const OBJECTIVES[METER_COUNT + 1] = {
    [METER_SIZE] = &objective_size,
    [METER_OPS] = &objective_ops,
    [METER_ESTIMATE] = &objective_static_ops,
    [METER_STACK] = OBJECTIVE("stack", "The frames of the deepest chain of calls", "bytes"),
    [METER_TIME] = OBJECTIVE("speed", "The wall time of --run", "microseconds", .needs_run = true,
                             .is_noisy = true, .least_gain = 0.005),
    [METER_INSTRUCTIONS] = OBJECTIVE("instructions", "Machine instructions that --run executes",
                                     "instructions", .needs_run = true, .least_gain = 0.001),
    [METER_PAGE_FAULTS] = OBJECTIVE("page-faults", "Page faults during --run", "faults",
                                    .needs_run = true, .is_noisy = true, .least_gain = 0.005),
    [METER_BIT_FLIPS] = OBJECTIVE(
        "bit-flips", "Bits that differ between consecutive instructions of --run, under QEMU",
        "bits", .needs_run = true, .least_gain = 0.001),
    [METER_COMMAND] =
        OBJECTIVE("command", "The last number that --measure prints", "units", .is_noisy = true),
};

const Objective *objective_find(const char *name) {
    const Objective *const *objective = OBJECTIVES;
    while (*objective && !g_str_equal((*objective)->name, name))
        objective++;
    return *objective;
}
