/* Nothing is compiled or linked by another thread while a program runs. */
#include "tune/program/arena.h"

#include "support/interrupt.h"

/* The weight of the latest lap in the estimate of the next one's time. */
static const double LAP_MEMORY = 0.2;

/* What an excess over a limit counts for in a cost, against the first tier. */
static const double EXCESS_WEIGHT = 10;

static void candidate_free(void *data) {
    Candidate *candidate = data;
    entrant_clear(&candidate->entrant);
    g_ptr_array_unref(candidate->recipes);
    g_ptr_array_unref(candidate->pieces);
    g_free(candidate);
}

GPtrArray *arena_new_recipes(const Arena *arena) {
    return recipes_new(arena->workshop->project->units->len);
}

Specimen arena_specimen(const Arena *arena, const Candidate *candidate) {
    return (Specimen){candidate->recipes, (const Piece *const *)candidate->pieces->pdata,
                      candidate == arena->baseline};
}

bool arena_must_stop(const Arena *arena) {
    return arena->trouble || interrupt_pending();
}

/* A run that a signal cut short says nothing about its candidate. */
static bool note_failure(Arena *arena, Candidate *candidate, GError *failure) {
    bool is_its_own =
        g_error_matches(failure, HONE_ERROR, ERROR_COMMAND) && candidate != arena->baseline;
    g_debug("candidate: %s", failure->message);
    candidate->entrant.has_failed = is_its_own;
    arena->workshop->project->prober->failures += is_its_own;
    if (!is_its_own && !arena_must_stop(arena))
        arena->trouble = g_error_copy(failure);
    return false;
}

static bool run_lap(Entrant *entrant, Values *values, void *data) {
    Arena *arena = data;
    g_autoptr(GError) failure = NULL;
    double start = clock_now();
    arena->workshop->project->options->watcher(&arena->progress);
    if (arena_must_stop(arena))
        return false;
    if (!meters_lap(&arena->meters, arena_specimen(arena, (Candidate *)entrant), values, &failure))
        return note_failure(arena, (Candidate *)entrant, failure);
    arena->lap_seconds +=
        (arena->lap_seconds > 0 ? LAP_MEMORY : 1) * (clock_now() - start - arena->lap_seconds);
    return true;
}

static bool has_time(unsigned runs, void *data) {
    const Arena *arena = data;
    return meters_need_laps(&arena->meters) && !arena_must_stop(arena) &&
           clock_now() + runs * arena->lap_seconds < arena->deadline;
}

static bool has_same_code(const GPtrArray *ours, const GPtrArray *theirs) {
    for (unsigned i = 0; i < ours->len; i++)
        if (((const Piece *)ours->pdata[i])->code != ((const Piece *)theirs->pdata[i])->code)
            return false;
    return true;
}

/* Without a run, nothing would show that a new import links. */
static Candidate *admit(Arena *arena, GPtrArray *recipes, void **first_piece) {
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    Score proxy = 0;
    for (unsigned i = 0; i < recipes->len; i++) {
        const Piece *piece = first_piece[i];
        if (!piece || (piece->has_new_imports && !arena->meters.runner))
            return NULL;
        g_ptr_array_add(pieces, first_piece[i]);
        proxy += piece->applied.proxy;
    }
    for (unsigned i = 0; i < arena->candidates->len; i++) {
        if (has_same_code(pieces, ((Candidate *)arena->candidates->pdata[i])->pieces)) {
            arena->workshop->project->prober->reused++;
            return arena->candidates->pdata[i];
        }
    }
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){
        .recipes = g_ptr_array_ref(recipes), .pieces = g_steal_pointer(&pieces), .proxy = proxy};
    for (unsigned i = 0; i < MOST_MEASURES; i++)
        candidate->entrant.known.of[i] = NAN;
    g_ptr_array_add(arena->candidates, candidate);
    return candidate;
}

GPtrArray *arena_compile(Arena *arena, const GPtrArray *programs) {
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    for (unsigned i = 0; i < programs->len; i++)
        g_ptr_array_extend(recipes, programs->pdata[i], NULL, NULL);
    g_autoptr(GPtrArray) pieces = pieces_make(arena->workshop->pieces, recipes, FLAVOUR_PLAIN);
    GPtrArray *candidates = g_ptr_array_new();
    for (unsigned i = 0; i < programs->len; i++)
        g_ptr_array_add(candidates,
                        admit(arena, programs->pdata[i],
                              pieces->pdata + (size_t)i * arena->workshop->project->units->len));
    return candidates;
}

bool arena_measure(Arena *arena, Candidate *candidate) {
    g_autoptr(GError) failure = NULL;
    if (!candidate || candidate->entrant.has_failed || candidate->is_measured)
        return candidate && !candidate->entrant.has_failed;
    Specimen specimen = arena_specimen(arena, candidate);
    if (arena_must_stop(arena))
        return false;
    /* It is linked now, or its first lap would seem slow. */
    candidate->is_measured =
        meters_inspect(&arena->meters, specimen, &candidate->entrant.known, &failure) &&
        (!arena->workshop->swaps || workshop_install(arena->workshop, specimen.pieces, &failure));
    return candidate->is_measured || note_failure(arena, candidate, failure);
}

static Candidate *compile_one(Arena *arena, GPtrArray *recipes) {
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_ptr_array_add(programs, recipes);
    g_autoptr(GPtrArray) candidates = arena_compile(arena, programs);
    return candidates->pdata[0];
}

Candidate *arena_enter(Arena *arena, GPtrArray *recipes) {
    Candidate *candidate = compile_one(arena, recipes);
    return arena_measure(arena, candidate) ? candidate : NULL;
}

Arena *arena_new(Workshop *workshop, Runner *runner, GError **error) {
    const Options *options = workshop->project->options;
    g_autoptr(Arena) arena = g_new(Arena, 1);
    *arena = (Arena){workshop,
                     &options->goal,
                     {workshop, runner},
                     {run_lap, has_time, arena, random_new(options->seed)},
                     g_ptr_array_new_with_free_func(candidate_free),
                     .deadline = G_MAXDOUBLE,
                     .progress = {"measuring the baseline"}};
    options->watcher(&arena->progress);
    g_autoptr(GPtrArray) plain = arena_new_recipes(arena);
    Candidate *baseline = arena->baseline = compile_one(arena, plain);
    baseline->is_measured = true;
    if (!meters_open(&arena->meters, arena_specimen(arena, baseline), &baseline->entrant.known,
                     error)) {
        g_prefix_error(error, "on the baseline, ");
        return NULL;
    }
    race_round(&arena->track, arena->candidates);
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        arena->usual.of[meter] = race_value(&arena->track, &baseline->entrant, meter);
    if (!arena->trouble)
        return g_steal_pointer(&arena);
    g_propagate_error(error, g_steal_pointer(&arena->trouble));
    return NULL;
}

void arena_free(Arena *arena) {
    g_rand_free(arena->track.random);
    g_ptr_array_unref(arena->candidates);
    g_clear_error(&arena->trouble);
    g_free(arena);
}

double arena_excess(const Arena *arena, const Values *scores) {
    double excess = 0;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (arena->goal->limits[meter].text)
            excess += isnan(scores->of[meter])
                          ? 2
                          : MAX(relative_difference(
                                    scores->of[meter],
                                    goal_ceiling(arena->goal, meter, arena->usual.of[meter])),
                                0);
    return excess;
}

double arena_cost(const Arena *arena, const Values *scores) {
    double cost = EXCESS_WEIGHT * arena_excess(arena, scores);
    for (unsigned tier = 0; tier < arena->goal->tier_count; tier++)
        cost +=
            pow(TIE_WEIGHT, tier) * race_weigh(scores, &arena->usual, &arena->goal->tiers[tier]);
    return cost;
}

Values arena_scores(const Arena *arena, const Candidate *candidate, double errors) {
    Values scores = candidate->entrant.known;
    for (Meter meter = 0; meter < METER_COUNT; meter++) {
        Values weights = weights_of(meter);
        if (!arena->meters.is_noisy[meter])
            continue;
        Interval difference =
            race_compare(&arena->track, &candidate->entrant, &arena->baseline->entrant, &weights);
        scores.of[meter] = value_at_difference(arena->usual.of[meter],
                                               difference.middle + errors * difference.error);
    }
    return scores;
}
