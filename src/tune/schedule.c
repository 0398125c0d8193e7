/* The order of the stages and their shares of the budget. Each stage visits every unit before the
 * next begins, so a run that is stopped early has spread its gains. */
#include "tune/hunt.h"

#include "support/process.h"

typedef void (*UnitStage)(Hunt *hunt, Unit *unit, Allowance *allowance);

typedef struct {
    const char *activity;
    UnitStage stage; /* NULL for the functions' stage, which works across units. */
    double share;    /* Of what is left when it starts. What it does not use passes on. */
} Stage;

static const Stage STAGES[] = {
    {"trying starting points", stage_starts, 0.5},
    {"searching knobs", stage_knobs, 0.12},
    {"searching module steps", stage_module, 0.08},
    {"searching outlining", stage_outlining, 0.2},
    {"searching inlining", stage_inlining, 0.15},
    {"searching functions", NULL, 0.8},
    {"searching last steps", stage_finish, 0.2},
    {"searching knobs", stage_knobs, 0.45},
    {"minimising", stage_minimise, 1},
};

/* The stages run again only while a run of them gains this part of the baseline. */
static const double WORTHWHILE_GAIN = 0.001;

typedef struct {
    Hunt *hunt;
    UnitStage stage;
    Allowance allowance;
    double pace; /* Seconds that a unit gets for each second of its plain compile. */
} Sweep;

/* Units get equal numbers of probes, and time in proportion to their compile time. */
static void run_on_unit(unsigned index, void *data) {
    const Sweep *sweep = data;
    const Hunt *hunt = sweep->hunt;
    Unit *unit = hunt->units->pdata[index];
    long count = hunt->units->len;
    Allowance allowance = {
        MIN(sweep->allowance.deadline, clock_now() + sweep->pace * unit->seconds)};
    allowance.probes = sweep->allowance.probes / count + (index < sweep->allowance.probes % count);
    if (unit->best || sweep->stage == stage_starts)
        sweep->stage(sweep->hunt, unit, &allowance);
}

static void run_on_units(Hunt *hunt, UnitStage stage, Allowance allowance) {
    double compiling = 0;
    for (unsigned i = 0; i < hunt->units->len; i++)
        compiling += ((Unit *)hunt->units->pdata[i])->seconds;
    double pace = hunt->jobs * (allowance.deadline - clock_now()) / compiling;
    crew_run(hunt->prober->crew, hunt->units->len, run_on_unit,
             &(Sweep){hunt, stage, allowance, pace});
}

static Score total_best(const Hunt *hunt) {
    Score total = 0;
    for (unsigned i = 0; i < hunt->units->len; i++) {
        const Unit *unit = hunt->units->pdata[i];
        total += MIN(unit->score, unit->baseline);
    }
    return total;
}

static void run_stage(Hunt *hunt, const Stage *stage, Allowance *allowance) {
    long before = hunt->progress.probes;
    hunt->progress.activity = stage->activity;
    hunt->seed = hash_number(hunt->seed, 1);
    if (stage->stage)
        run_on_units(hunt, stage->stage, allowance_share(*allowance, stage->share));
    else
        stage_functions(hunt, allowance_share(*allowance, stage->share));
    allowance->probes -= hunt->progress.probes - before;
    hunt->progress.best = total_best(hunt);
    g_debug("%s: %ld probes, %.1f s left, total %.0f of %.0f", stage->activity,
            hunt->progress.probes - before, allowance->deadline - clock_now(), hunt->progress.best,
            hunt->progress.baseline);
}

void hunt_run(Hunt *hunt, Allowance allowance) {
    hunt->progress.baseline = hunt->progress.best = total_best(hunt);
    Score before;
    do {
        before = hunt->progress.best;
        for (size_t i = 0; i < G_N_ELEMENTS(STAGES) && !allowance_is_spent(&allowance); i++)
            run_stage(hunt, &STAGES[i], &allowance);
    } while (before - hunt->progress.best > WORTHWHILE_GAIN * hunt->progress.baseline);
}
