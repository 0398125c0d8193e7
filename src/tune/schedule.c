/* The order of the stages and their shares of the budget. Each stage visits every unit before the
 * next begins, so a run that is stopped early has spread its gains. */
#include "tune/hunt.h"

#include "support/process.h"

typedef void (*UnitStage)(Hunt *hunt, Unit *unit, Allowance *allowance);

/* Kinds of search, as a set. */
typedef enum {
    FOR_SIZE = 1 << 0,
    FOR_ESTIMATE = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_STRING = 1 << 3, /* A classic pool, for any objective. */
    FOR_RECIPE = FOR_SIZE | FOR_ESTIMATE | FOR_RUN,
} Purpose;

typedef struct {
    const char *activity;
    Purpose purposes;
    UnitStage stage; /* NULL for the functions' stage, which works across units. */
    double share;    /* Of what is left when it starts. What it does not use passes on. */
} Stage;

static const Stage STAGES[] = {
    {"searching sequences", FOR_STRING, stage_string, 0.97},
    {"trying starting points", FOR_RECIPE, stage_starts, 0.5},
    {"searching knobs", FOR_SIZE, stage_knobs, 0.25},
    {"searching module steps", FOR_RECIPE, stage_module, 0.07},
    {"searching outlining", FOR_SIZE, stage_outlining, 0.2},
    {"searching inlining", FOR_SIZE, stage_inlining, 0.15},
    {"searching functions", FOR_SIZE | FOR_ESTIMATE, NULL, 0.87},
    {"searching hot functions", FOR_RUN, stage_hot, 0.85},
    {"searching last steps", FOR_RECIPE, stage_finish, 0.2},
    {"searching knobs", FOR_SIZE, stage_knobs, 0.45},
    {"minimising", FOR_RECIPE | FOR_STRING, stage_minimise, 1},
};

/* For a search that gets one stage in each build: first these, and then the last CYCLE again and
 * again. What changes all the functions comes before much is spent on them. */
static const UnitStage TURNS[] = {
    stage_outlining, stage_inlining, stage_knobs, NULL,        stage_inlining, NULL, NULL,
    stage_module,    NULL,           NULL,        stage_knobs, NULL,           NULL, stage_finish,
    stage_inlining,  NULL,           NULL};
enum { CYCLE = 10 };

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
    if ((unit->best && !unit->edited) || sweep->stage == stage_starts ||
        sweep->stage == stage_string)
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
    hunt_note_gain(hunt, hunt->progress.best - total_best(hunt));
    g_debug("%s: %ld probes, %.1f s left, total %.0f of %.0f", stage->activity,
            hunt->progress.probes - before, allowance->deadline - clock_now(), hunt->progress.best,
            hunt->progress.baseline);
}

static Purpose purpose_of(const Hunt *hunt) {
    if (hunt->bounds->pool.letters)
        return FOR_STRING;
    return hunt->judge->workload                ? FOR_RUN
           : hunt->prober->objective->of_module ? FOR_ESTIMATE
                                                : FOR_SIZE;
}

void hunt_run(Hunt *hunt, Allowance allowance) {
    Purpose purpose = purpose_of(hunt);
    hunt->progress.baseline = hunt->progress.best = total_best(hunt);
    hunt_note_gain(hunt, 0);
    Score before;
    do {
        before = hunt->progress.best;
        for (size_t i = 0; i < G_N_ELEMENTS(STAGES) && !allowance_is_spent(&allowance); i++)
            if (STAGES[i].purposes & purpose)
                run_stage(hunt, &STAGES[i], &allowance);
    } while (purpose != FOR_STRING &&
             before - hunt->progress.best > WORTHWHILE_GAIN * hunt->progress.baseline);
}

void hunt_take_turn(Hunt *hunt, unsigned turn, Allowance allowance) {
    unsigned first = G_N_ELEMENTS(TURNS) - CYCLE;
    UnitStage stage =
        hunt->rival ? NULL : TURNS[turn < first ? turn : first + (turn - first) % CYCLE];
    run_stage(hunt, &(Stage){"", FOR_SIZE, stage, 1}, &allowance);
}
