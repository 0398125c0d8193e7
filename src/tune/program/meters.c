/* Objectives that look at IR cannot see a plain compile's, and take the stock recipe for it. */
#include "tune/program/meters.h"

#include "objective/answers.h"
#include "objective/stack.h"
#include "support/events.h"
#include "toolchain/stages.h"
#include "tune/counting/tally.h"
#include "tune/program/tracing.h"

/* Equal readings of the baseline after which an objective is taken to be exact. */
enum { STEADY_READINGS = 4 };

/* A later run of --measure that takes this much longer than its first has hung. */
static const double PATIENCE_SECONDS = 10;
static const double PATIENCE_FACTOR = 10;

static const double COUNTING_SLOWDOWN = 5;

static const Goal *goal_of(const Meters *meters) {
    return &meters->workshop->project->options->goal;
}

static GPtrArray *make_with_stock(const Workshop *workshop, Specimen specimen, Flavour flavour) {
    g_autoptr(Recipe) stock = starts_stock();
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    for (unsigned i = 0; i < specimen.recipes->len; i++)
        g_ptr_array_add(recipes, specimen.recipes->pdata[i] ? specimen.recipes->pdata[i] : stock);
    g_autoptr(GPtrArray) pieces = pieces_make(workshop->pieces, recipes, flavour);
    return g_ptr_array_find(pieces, NULL, NULL) ? NULL : g_steal_pointer(&pieces);
}

double meter_stack(const Workshop *workshop, Specimen specimen, Words *chain) {
    g_autoptr(GPtrArray) pieces = make_with_stock(workshop, specimen, FLAVOUR_PLAIN);
    g_autoptr(Chains) chains = chains_new();
    for (unsigned i = 0; pieces && i < pieces->len; i++) {
        const Piece *piece = pieces->pdata[i];
        g_autofree char *path = stage_output(&(BackEnd){.stem = piece->stem}, OUTPUT_STACK_USAGE);
        g_autofree char *frames = NULL;
        chains_add_unit(chains, piece->applied.calls,
                        g_file_get_contents(path, &frames, NULL, NULL) ? frames : "");
    }
    return pieces ? chains_deepest(chains, chain) : (double)NAN;
}

static double estimate(const Workshop *workshop, Specimen specimen) {
    g_autoptr(GPtrArray) pieces = make_with_stock(workshop, specimen, FLAVOUR_PLAIN);
    double total = pieces ? 0 : (double)NAN;
    for (unsigned i = 0; pieces && i < pieces->len; i++)
        total += ((const Piece *)pieces->pdata[i])->applied.estimate;
    return total;
}

static bool count_operations(const Meters *meters, Specimen specimen, double *total,
                             GError **error) {
    const Project *project = meters->workshop->project;
    g_autoptr(GPtrArray) pieces = make_with_stock(meters->workshop, specimen, FLAVOUR_COUNTING);
    if (!pieces)
        return fail(error, ERROR_COMMAND, "it does not compile to count its operations");
    g_auto(Tally) tally = {.file = -1};
    if (!tally_open(&tally, project, error) ||
        !workshop_install(meters->workshop, (const Piece *const *)pieces->pdata, error))
        return false;
    bool done = runner_run(meters->runner,
                           (Occasion){.settings = WORDS(tally.setting),
                                      .slowdown = COUNTING_SLOWDOWN,
                                      .is_counted = true},
                           NULL, error);
    *total = 0;
    for (unsigned i = 0; i < project->units->len; i++) {
        g_autoptr(GBytes) bytes = tally_take(&tally, project->units->pdata[i]);
        for (size_t at = 1; bytes && at < g_bytes_get_size(bytes) / sizeof(uint64_t); at++)
            *total += (double)((const uint64_t *)g_bytes_get_data(bytes, NULL))[at];
    }
    return done;
}

/* Of the linked files, or of the objects if the build links none. */
static bool weigh(const Meters *meters, Specimen specimen, double *size, GError **error) {
    const Project *project = meters->workshop->project;
    bool is_linked = meters->workshop->images->len > 0 && !project->database;
    if (is_linked && !workshop_install(meters->workshop, specimen.pieces, error))
        return false;
    *size = 0;
    for (unsigned i = 0; !is_linked && i < project->units->len; i++)
        *size += (double)specimen.pieces[i]->size;
    for (const char *const *path = words_of(meters->workshop->images); is_linked && *path; path++) {
        g_autoptr(Object) image = object_read(*path, NULL);
        if (!image)
            return fail(error, ERROR_COMMAND, "the build did not link %s", *path);
        *size += (double)image->size;
    }
    return true;
}

bool meter_command(const Project *project, const char *setting, double patience, double *value,
                   GError **error) {
    g_auto(GStrv) environment =
        build_environment(project->build, PHASE_SUPPLY, setting ? WORDS(setting) : NULL);
    g_auto(Outcome) outcome = {};
    if (!process_run(&(Command){WORDS("/bin/sh", "-c", project->options->measure), NULL,
                                (const char *const *)environment, true, patience,
                                .is_measured = true, .most_output = 1 << 24},
                     &outcome, error))
        return false;
    *value = answer_number(outcome.output);
    if (outcome.status != 0)
        return fail(error, ERROR_COMMAND, "--measure exited with status %d", outcome.status);
    return isfinite(*value) ||
           fail(error, ERROR_COMMAND, "--measure printed no number on its standard output");
}

/* Only those that are `noisy`, or only the others. */
static bool run(Meters *meters, Specimen specimen, bool noisy, Values *values, GError **error) {
    const Project *project = meters->workshop->project;
    bool wants[METER_COUNT];
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        wants[meter] = goal_has(goal_of(meters), meter) && meters->is_noisy[meter] == noisy;
    /* Any candidate runs at least once, for its output. */
    bool runs = meters->runner && (wants[METER_TIME] || wants[METER_PAGE_FAULTS] ||
                                   (!noisy && !meters->is_noisy[METER_TIME]));
    if ((runs || wants[METER_COMMAND]) &&
        !workshop_install(meters->workshop, specimen.pieces, error))
        return false;
    Usage usage = {};
    g_auto(Events) cycles =
        wants[METER_TIME] && meters->prefers_cycles ? events_open(EVENT_CYCLES) : -1;
    if (runs &&
        !runner_run(meters->runner, (Occasion){.is_baseline = specimen.is_baseline}, &usage, error))
        return false;
    if (wants[METER_TIME])
        values->of[METER_TIME] =
            cycles >= 0 ? events_read(cycles) : round(usage.seconds * G_USEC_PER_SEC);
    if (wants[METER_PAGE_FAULTS])
        values->of[METER_PAGE_FAULTS] = usage.page_faults;
    double start = clock_now();
    double patience = meters->command_seconds > 0
                          ? PATIENCE_SECONDS + PATIENCE_FACTOR * meters->command_seconds
                          : 0;
    if (wants[METER_COMMAND] &&
        !meter_command(project, NULL, patience, &values->of[METER_COMMAND], error))
        return false;
    if (wants[METER_COMMAND] && patience == 0)
        meters->command_seconds = clock_now() - start;
    return true;
}

bool meters_lap(Meters *meters, Specimen specimen, Values *values, GError **error) {
    return run(meters, specimen, true, values, error);
}

bool meters_inspect(Meters *meters, Specimen specimen, Values *known, GError **error) {
    const Goal *goal = goal_of(meters);
    for (unsigned i = 0; i < MOST_MEASURES; i++)
        known->of[i] = NAN;
    if (goal_has(goal, METER_STACK))
        known->of[METER_STACK] = meter_stack(meters->workshop, specimen, NULL);
    if (goal_has(goal, METER_ESTIMATE))
        known->of[METER_ESTIMATE] = estimate(meters->workshop, specimen);
    if ((goal_has(goal, METER_STACK) && isnan(known->of[METER_STACK])) ||
        (goal_has(goal, METER_ESTIMATE) && isnan(known->of[METER_ESTIMATE])))
        return fail(error, ERROR_COMMAND, "a unit does not compile by way of bitcode");
    bool is_traced = goal_has(goal, METER_INSTRUCTIONS) || goal_has(goal, METER_BIT_FLIPS);
    return (!goal_has(goal, METER_SIZE) ||
            weigh(meters, specimen, &known->of[METER_SIZE], error)) &&
           run(meters, specimen, false, known, error) &&
           (!is_traced || (workshop_install(meters->workshop, specimen.pieces, error) &&
                           tracing_run(meters, known, error))) &&
           (!goal_has(goal, METER_OPS) ||
            count_operations(meters, specimen, &known->of[METER_OPS], error));
}

bool meters_need_laps(const Meters *meters) {
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (meters->is_noisy[meter])
            return true;
    return false;
}

bool meters_open(Meters *meters, Specimen baseline, Values *known, GError **error) {
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        meters->is_noisy[meter] = goal_has(goal_of(meters), meter) && OBJECTIVES[meter]->is_noisy;
    Values first = {}, later = {};
    bool is_steady = meters->is_noisy[METER_COMMAND];
    for (unsigned reading = 0; is_steady && reading < STEADY_READINGS; reading++) {
        if (!meters_lap(meters, baseline, reading ? &later : &first, error))
            return false;
        is_steady = reading == 0 || first.of[METER_COMMAND] == later.of[METER_COMMAND];
    }
    meters->is_noisy[METER_COMMAND] &= !is_steady;
    return meters_inspect(meters, baseline, known, error);
}
