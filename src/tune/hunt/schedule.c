/* The order of the stages and their shares of the budget. Each stage visits every unit before the
 * next begins, so a run that is stopped early has spread its gains. */
#include "tune/hunt/hunt.h"

#include "support/items.h"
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
    unsigned least;  /* A unit with time for fewer probes of its whole leaves the stage out. */
} Stage;

static const Stage STAGES[] = {
    {"searching sequences", FOR_STRING, stage_string, 0.97},
    {"trying starting points", FOR_RECIPE, stage_starts, 0.5},
    {"searching knobs", FOR_SIZE, stage_knobs, 0.25},
    {"searching module steps", FOR_RECIPE, stage_module, 0.07, 2},
    {"searching outlining", FOR_SIZE, stage_outlining, 0.2, 5},
    {"searching inlining", FOR_SIZE, stage_inlining, 0.15, 4},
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

/* A unit goes through the stages again only while that gains this part of its baseline. */
static const double WORTHWHILE_GAIN = 0.001;

typedef struct {
    Hunt *hunt;
    const Stage *stage;
    double deadline;
    double pace; /* Seconds that a unit gets for each second of its plain compile. */
} Sweep;

static bool takes_part(const Unit *unit, UnitStage stage) {
    return !unit->is_settled && (stage == stage_starts || stage == stage_string ||
                                 (unit->best && !unit->edited && unit->purse > 0));
}

static void run_on_unit(unsigned index, void *data) {
    const Sweep *sweep = data;
    Unit *unit = sweep->hunt->units->pdata[index];
    const Stage *stage = sweep->stage;
    long granted = unit_grant(unit, stage->share);
    double seconds = MIN(sweep->deadline - clock_now(), sweep->pace * unit->seconds);
    Allowance allowance = {clock_now() + seconds, granted};
    if (takes_part(unit, stage->stage) &&
        (!stage->least || seconds >= stage->least * unit->probing))
        stage->stage(sweep->hunt, unit, &allowance);
    unit->purse -= granted - allowance.probes;
}

/* Units get time in proportion to their compile time. */
static void run_on_units(Hunt *hunt, const Stage *stage, double deadline) {
    double compiling = DBL_EPSILON;
    for (unsigned i = 0; i < hunt->units->len; i++) {
        const Unit *unit = hunt->units->pdata[i];
        compiling += takes_part(unit, stage->stage) ? unit->seconds : 0;
    }
    double pace = hunt->jobs * (deadline - clock_now()) / compiling;
    crew_run(hunt->prober->crew, hunt->units->len, run_on_unit,
             &(Sweep){hunt, stage, deadline, pace});
}

static Score total_best(const Hunt *hunt) {
    Score total = 0;
    for (unsigned i = 0; i < hunt->units->len; i++) {
        const Unit *unit = hunt->units->pdata[i];
        total += MIN(unit->score, unit->baseline);
    }
    return total;
}

static void run_stage(Hunt *hunt, const Stage *stage, double deadline) {
    long before = hunt->progress.probes;
    double end = allowance_share((Allowance){deadline}, stage->share).deadline;
    hunt->progress.activity = stage->activity;
    hunt->seed = hash_number(hunt->seed, 1);
    if (stage->stage)
        run_on_units(hunt, stage, end);
    else
        stage_functions(hunt, end, stage->share);
    hunt_note_gain(hunt, hunt->progress.best - total_best(hunt));
    g_debug("%s: %ld probes, %.1f s left, total %.0f of %.0f", stage->activity,
            hunt->progress.probes - before, deadline - clock_now(), hunt->progress.best,
            hunt->progress.baseline);
}

static Purpose purpose_of(const Hunt *hunt) {
    if (hunt->bounds->pool.letters)
        return FOR_STRING;
    return hunt->judge->workload                ? FOR_RUN
           : hunt->prober->objective->of_module ? FOR_ESTIMATE
                                                : FOR_SIZE;
}

/* False once every unit has settled. */
static bool run_pass(Hunt *hunt, Purpose purpose, double deadline) {
    g_autofree Score *before = g_new0(Score, hunt->units->len);
    for (unsigned i = 0; i < hunt->units->len; i++) {
        const Unit *unit = hunt->units->pdata[i];
        before[i] = MIN(unit->score, unit->baseline);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STAGES) && !allowance_is_spent(&(Allowance){deadline, 1});
         i++)
        if (STAGES[i].purposes & purpose)
            run_stage(hunt, &STAGES[i], deadline);
    bool goes_on = false;
    for (unsigned i = 0; i < hunt->units->len; i++) {
        Unit *unit = hunt->units->pdata[i];
        unit->is_settled = !(before[i] - unit->score > WORTHWHILE_GAIN * unit->baseline);
        goes_on |= !unit->is_settled;
    }
    return goes_on;
}

/* Finalists are measured anyway, so a unit that time did not reach can still have a good guess. */
static void guess_for_the_rest(const Hunt *hunt) {
    for (unsigned i = 0; i < hunt->units->len; i++) {
        Unit *unit = hunt->units->pdata[i];
        if (unit->best || unit->unscored || unit->locked || unit->edited || unit->purse <= 0)
            continue;
        g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, NULL);
        unit->unscored = starts->len ? recipe_copy(starts->pdata[0]) : NULL;
    }
}

void hunt_run(Hunt *hunt, double deadline) {
    Purpose purpose = purpose_of(hunt);
    FOR_EACH_ITEM (const Unit, unit, hunt->units)
        hunt->progress.baseline += unit->baseline;
    hunt->progress.best = total_best(hunt);
    hunt_note_gain(hunt, 0);
    while (run_pass(hunt, purpose, deadline) && purpose != FOR_STRING)
        continue;
    if (purpose == FOR_SIZE && clock_now() >= deadline)
        guess_for_the_rest(hunt);
}

/* Half goes in equal parts, and half by score. */
void hunt_fill_purses(const GPtrArray *units, long probes) {
    Score total = DBL_EPSILON;
    for (unsigned i = 0; i < units->len; i++)
        total += ((const Unit *)units->pdata[i])->baseline;
    double owed = 0;
    for (long i = 0, dealt = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        owed += (double)probes * (unit->baseline / total + 1.0 / units->len) / 2;
        unit->is_settled = false;
        unit->purse = MIN((long)ceil(owed), probes) - dealt;
        dealt += unit->purse;
    }
}

void hunt_take_turn(Hunt *hunt, unsigned turn, double deadline) {
    unsigned first = G_N_ELEMENTS(TURNS) - CYCLE;
    UnitStage stage =
        hunt->rival ? NULL : TURNS[turn < first ? turn : first + (turn - first) % CYCLE];
    hunt_fill_purses(hunt->units, G_MAXINT);
    run_stage(hunt, &(Stage){"", FOR_SIZE, stage, 1}, deadline);
}
