/* Thompson sampling. Every candidate sets many factors at once, and a model (search/effects.h)
 * shares out the credit, so that each run says something about all of them. Candidates come in
 * heats: all of a heat are compiled, and then they run, with the leader and the baseline. */
#include "tune/program/tournament.h"

#include "tune/program/beliefs.h"

enum { FINALISTS = 8 };
static const double FEWEST_ROUNDS = 2, MOST_ROUNDS = 8;

/* The model sees only so many of the latest trials, so that it stays cheap. */
enum { MOST_OBSERVED = 600 };

/* Heats without any new machine code after which the search is over. */
enum { PATIENCE = 8 };

/* Seconds of running for each second of compiling. */
static const double RUNNING_SHARE = 0.8;

/* A standard error that is lost in the luck of layout, so that more runs would teach nothing. */
static const double SMALL_ERROR = 0.006;

/* With no more noise than this in a run, the search takes all the spare time. With twice as much it
 * takes none. */
static const double LITTLE_NOISE = 0.015;

/* A candidate that executes this much more than the leader, by its profile, is not run, if runs
 * cost more than compiling. */
static const double HOPELESS_PROXY = 1.5;

static Candidate *leader_of(const Tournament *tournament) {
    return tournament->attempts->len && has_score(attempt_at(tournament, 0))
               ? attempt_at(tournament, 0)->candidate
               : NULL;
}

static bool is_hopeless(const Tournament *tournament, const Candidate *candidate) {
    const Candidate *leader = leader_of(tournament);
    return tournament->arena->goal->meter_count == 1 &&
           tournament->arena->goal->meters[0] == METER_TIME && leader && leader->proxy > 0 &&
           FEWEST_ROUNDS * tournament->arena->lap_seconds > tournament->attempt_seconds &&
           !candidate->is_measured && candidate->proxy > HOPELESS_PROXY * leader->proxy;
}

static bool is_repeat(const Tournament *tournament, const uint8_t *levels) {
    for (unsigned i = 0; i < tournament->attempts->len; i++)
        if (memcmp(attempt_at(tournament, i)->levels, levels, tournament->factors->all->len) == 0)
            return true;
    return false;
}

/* Takes the levels. Returns the candidates that are new, which are measured but have not raced. */
static GPtrArray *enter(Tournament *tournament, const GPtrArray *proposals) {
    Arena *arena = tournament->arena;
    double start = clock_now();
    unsigned first = tournament->attempts->len;
    g_autoptr(GPtrArray) programs =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < proposals->len; i++) {
        if (is_repeat(tournament, proposals->pdata[i])) {
            g_free(proposals->pdata[i]);
            continue;
        }
        g_array_append_vals(tournament->attempts, &(Attempt){proposals->pdata[i]}, 1);
        g_ptr_array_add(programs, factors_spell(tournament->factors, proposals->pdata[i]));
    }
    g_autoptr(GPtrArray) candidates = arena_compile(arena, programs);
    GPtrArray *fresh = g_ptr_array_new();
    for (unsigned i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        bool is_new = candidate && !candidate->is_measured;
        bool is_late = is_new && fresh->len > 0 && clock_now() > arena->deadline;
        if (candidate && !is_late && !is_hopeless(tournament, candidate) &&
            arena_measure(arena, candidate))
            attempt_at(tournament, first + i)->candidate = candidate;
        if (is_new && candidate->is_measured)
            g_ptr_array_add(fresh, candidate);
    }
    arena->progress.probes += candidates->len;
    if (candidates->len)
        tournament->attempt_seconds = (clock_now() - start) / candidates->len;
    return fresh;
}

/* Every newcomer gets its first rounds. After those, any that are clearly behind the leader stop.
 */
static void run_heat(Tournament *tournament, GPtrArray *field) {
    Arena *arena = tournament->arena;
    g_autoptr(GPtrArray) pacers = g_ptr_array_new();
    g_ptr_array_add(pacers, arena->baseline);
    if (leader_of(tournament))
        g_ptr_array_add(pacers, leader_of(tournament));
    double affordable = RUNNING_SHARE * tournament->attempt_seconds * field->len /
                        (arena->lap_seconds * (field->len + pacers->len));
    affordable = MIN(affordable, pow(tournament->noise / SMALL_ERROR, 2));
    unsigned rounds = meters_need_laps(&arena->meters) && field->len
                          ? (unsigned)CLAMP(round(affordable), FEWEST_ROUNDS, MOST_ROUNDS)
                          : 0;
    g_ptr_array_extend(field, pacers, NULL, NULL);
    for (unsigned round = 0; round < rounds && race_round(&arena->track, field); round++)
        for (unsigned i = field->len - pacers->len; arena->goal->meter_count == 1 && i-- > 0;)
            if (race_is_behind(&arena->track, field->pdata[i], pacers->pdata[pacers->len - 1],
                               &arena->goal->tiers[0]))
                g_ptr_array_remove_index(field, i);
}

static void note_progress(const Tournament *tournament, GArray *milestones) {
    Arena *arena = tournament->arena;
    Meter first = arena->goal->meters[0];
    arena->progress.baseline = arena->usual.of[first];
    arena->progress.best =
        leader_of(tournament)
            ? beliefs_scores(arena, &attempt_at(tournament, 0)->differences).of[first]
            : arena->progress.baseline;
    arena->workshop->project->options->watcher(&arena->progress);
    g_array_append_vals(milestones,
                        &(Milestone){clock_now() - arena->workshop->project->start,
                                     arena->progress.probes, arena->progress.best},
                        1);
    g_debug("%ld probes, %u rounds, %.2f s each, best %.4f", arena->progress.probes,
            arena->track.rounds, tournament->attempt_seconds,
            arena->progress.best / arena->progress.baseline);
}

/* How many more can be compiled and run in what is left. */
static unsigned room_for(const Tournament *tournament, Allowance allowance, unsigned wanted) {
    const Arena *arena = tournament->arena;
    double each = tournament->attempt_seconds + FEWEST_ROUNDS * arena->lap_seconds;
    double fitting = (allowance.deadline - clock_now() - 2 * FEWEST_ROUNDS * arena->lap_seconds) /
                     MAX(each, G_MINFLOAT);
    return arena_must_stop(arena)
               ? 0
               : (unsigned)MAX(
                     MIN(MIN(fitting, wanted), (double)(allowance.probes - arena->progress.probes)),
                     0);
}

/* False if nothing new came of them. */
static bool play(Tournament *tournament, GPtrArray *proposals, Allowance allowance,
                 GArray *milestones) {
    unsigned room = MAX(room_for(tournament, allowance, proposals->len),
                        tournament->attempts->len == 0 && clock_now() < allowance.deadline &&
                            !arena_must_stop(tournament->arena));
    while (proposals->len > room)
        g_free(g_ptr_array_steal_index(proposals, proposals->len - 1));
    g_autoptr(GPtrArray) field = enter(tournament, proposals);
    bool has_news = field->len > 0;
    run_heat(tournament, field);
    beliefs_learn(tournament);
    while (tournament->attempts->len > MOST_OBSERVED)
        g_array_remove_index(tournament->attempts,
                             random_below(tournament->random, MOST_OBSERVED) + 1);
    note_progress(tournament, milestones);
    return has_news;
}

static void attempt_clear(void *attempt) {
    g_free(((Attempt *)attempt)->levels);
}

static void lesson_clear(void *lesson) {
    g_free(((Lesson *)lesson)->what);
}

void standings_clear(Standings *standings) {
    g_clear_pointer(&standings->finalists, g_ptr_array_unref);
    g_clear_pointer(&standings->lessons, g_array_unref);
    g_clear_pointer(&standings->differences, g_array_unref);
}

static Standings conclude(const Tournament *tournament) {
    Standings standings = {g_ptr_array_new(), g_array_new(false, false, sizeof(Lesson)),
                           g_array_new(false, false, sizeof(Values))};
    g_array_set_clear_func(standings.lessons, lesson_clear);
    for (unsigned i = 0; i < tournament->attempts->len && has_score(attempt_at(tournament, i));
         i++) {
        const Attempt *attempt = attempt_at(tournament, i);
        g_array_append_val(standings.differences, attempt->differences);
        if (standings.finalists->len < FINALISTS &&
            !g_ptr_array_find(standings.finalists, attempt->candidate, NULL))
            g_ptr_array_add(standings.finalists, attempt->candidate);
    }
    for (unsigned factor = 0; leader_of(tournament) && factor < tournament->factors->all->len;
         factor++) {
        for (unsigned level = 1; level < factor_at(tournament, factor)->levels; level++) {
            Lesson lesson = {factors_describe(tournament->factors, factor, level),
                             beliefs_shift(tournament, (Values){}, factor, level, 1, true)};
            g_array_append_val(standings.lessons, lesson);
        }
    }
    return standings;
}

Standings tournament_run(Arena *arena, const Factors *factors, Allowance allowance, Leeway leeway,
                         GArray *milestones) {
    const Options *options = arena->workshop->project->options;
    g_autoptr(GRand) random = random_new(options->seed);
    g_autoptr(GArray) attempts = g_array_new(false, false, sizeof(Attempt));
    g_array_set_clear_func(attempts, attempt_clear);
    Tournament tournament = {arena, factors, random, attempts};
    for (unsigned i = 0; i < factors->open->len; i++)
        tournament.attempt_seconds +=
            ((const Unit *)factors->open->pdata[i])->seconds / options->jobs;
    for (const Meter *meter = arena->goal->meters;
         meter < arena->goal->meters + arena->goal->meter_count; meter++) {
        tournament.effects[*meter] = effects_new();
        for (unsigned factor = 0; factor < factors->all->len; factor++)
            effects_add_factor(tournament.effects[*meter], factor_at(&tournament, factor)->levels,
                               factor_at(&tournament, factor)->reach);
    }
    double start = clock_now(), end = arena->deadline = allowance.deadline;
    long before = arena->progress.probes;
    g_autoptr(GPtrArray) openings = factors_list_openings(factors);
    play(&tournament, openings, allowance, milestones);
    for (unsigned idle = 0;
         idle <= PATIENCE && attempts->len && room_for(&tournament, allowance, 1);) {
        arena->deadline = allowance.deadline =
            MIN(end + leeway.spare * CLAMP(2 - tournament.noise / LITTLE_NOISE, 0, 1),
                leeway.end - leeway.runs * arena->lap_seconds);
        bool is_last = idle == PATIENCE || room_for(&tournament, allowance, 2 * HEAT) < HEAT + 2;
        double progress =
            MAX((clock_now() - start) / (allowance.deadline - start),
                (double)(arena->progress.probes - before) / (double)(allowance.probes - before));
        g_autoptr(GPtrArray) proposals = beliefs_propose(&tournament, progress, is_last);
        idle = play(&tournament, proposals, allowance, milestones) ? 0 : idle + 1;
    }
    Standings standings = conclude(&tournament);
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        g_clear_pointer(&tournament.effects[meter], effects_free);
    return standings;
}
