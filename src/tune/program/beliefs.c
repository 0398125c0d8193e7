/* A candidate's own runs are believed as far as they are surer than the model of effects. */
#include "tune/program/beliefs.h"

static const double LIMIT_MARGIN = 0.01;

/* What a level must promise, in its factor's reaches, to be tried; and to be set in the finalists
 * that the model proposes. */
static const double TRIAL_PRICE = 0.1;
static const double FINAL_PRICES[] = {0.1, 0.3, 0.02};

/* The part of the search that only draws from the model. After it more and more candidates come
 * from so many of the best, with this part of the model's changes. */
static const double EXPLORING_SHARE = 0.3;
static const double NEARBY_SHARE = 0.3;
enum { PARENTS = 4 };

/* What the model is told of one that fails or is not run, against the leader; and how surely. */
static const double FAILURE_LOSS = 0.1;
static const double FAILURE_ERROR = 0.05;

Values beliefs_scores(const Arena *arena, const Values *differences) {
    Values scores;
    for (unsigned i = 0; i < MOST_MEASURES; i++)
        scores.of[i] = value_at_difference(arena->usual.of[i], differences->of[i]);
    return scores;
}

/* Noisy limits get a margin, so that the finalists stay within them on fresh runs. */
static double cost_of(const Arena *arena, const Values *differences) {
    Values wary = *differences;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        wary.of[meter] +=
            arena->meters.is_noisy[meter] && arena->goal->limits[meter].text ? LIMIT_MARGIN : 0;
    Values scores = beliefs_scores(arena, &wary);
    return arena_cost(arena, &scores);
}

static Values predict(const Tournament *tournament, const uint8_t *levels, bool is_mean) {
    Values differences = {};
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (tournament->effects[meter])
            differences.of[meter] = effects_predict(tournament->effects[meter], levels, is_mean);
    return differences;
}

Values beliefs_shift(const Tournament *tournament, Values differences, unsigned factor,
                     unsigned level, double sign, bool is_mean) {
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (tournament->effects[meter])
            differences.of[meter] +=
                sign * effects_of(tournament->effects[meter], factor, level, is_mean);
    return differences;
}

/* Limits tie the factors together, so each is settled in turn, twice over, from the leader's
 * levels. */
static uint8_t *propose(const Tournament *tournament, bool is_mean, double price) {
    unsigned count = tournament->factors->all->len;
    uint8_t *levels = g_memdup2(attempt_at(tournament, 0)->levels, count + 1);
    for (Meter meter = 0; !is_mean && meter < METER_COUNT; meter++)
        if (tournament->effects[meter])
            effects_draw(tournament->effects[meter], tournament->random);
    Values differences = predict(tournament, levels, is_mean);
    price *= pow(TIE_WEIGHT, tournament->arena->goal->tier_count - 1);
    for (unsigned turn = 0; turn < 2 * count; turn++) {
        unsigned factor = turn % count;
        Values without =
            beliefs_shift(tournament, differences, factor, levels[factor], -1, is_mean);
        double least = INFINITY;
        for (unsigned level = 0; level < factor_at(tournament, factor)->levels; level++) {
            Values with = beliefs_shift(tournament, without, factor, level, 1, is_mean);
            double cost = cost_of(tournament->arena, &with) +
                          (level ? price * factor_at(tournament, factor)->reach : 0);
            if (cost < least) {
                least = cost;
                levels[factor] = (uint8_t)level;
                differences = with;
            }
        }
    }
    return levels;
}

/* Effects do not simply add up, so some candidates stay close to one of the best, and take only a
 * part of the changes that the model would make. */
static uint8_t *propose_nearby(const Tournament *tournament) {
    uint8_t *levels = propose(tournament, false, TRIAL_PRICE);
    unsigned rank = random_below(tournament->random, 2)
                        ? 0
                        : random_below(tournament->random, MIN(tournament->attempts->len, PARENTS));
    const uint8_t *parent = attempt_at(tournament, rank)->levels;
    for (unsigned factor = 0; factor < tournament->factors->all->len; factor++)
        if (g_rand_double(tournament->random) > NEARBY_SHARE)
            levels[factor] = parent[factor];
    return levels;
}

GPtrArray *beliefs_propose(const Tournament *tournament, double progress, bool is_last) {
    GPtrArray *proposals = g_ptr_array_new();
    size_t surest = is_last ? G_N_ELEMENTS(FINAL_PRICES) : progress > EXPLORING_SHARE;
    for (size_t i = 0; i < surest; i++)
        g_ptr_array_add(proposals, propose(tournament, true, FINAL_PRICES[i]));
    while (proposals->len < HEAT) {
        bool is_nearby = g_rand_double(tournament->random) < 2 * (progress - EXPLORING_SHARE);
        g_ptr_array_add(proposals, is_nearby ? propose_nearby(tournament)
                                             : propose(tournament, false, TRIAL_PRICE));
    }
    return proposals;
}

static int compare_attempts(const void *a, const void *b) {
    return (((const Attempt *)a)->cost > ((const Attempt *)b)->cost) -
           (((const Attempt *)a)->cost < ((const Attempt *)b)->cost);
}

static void observe(Tournament *tournament, Meter meter) {
    const Arena *arena = tournament->arena;
    g_autofree Interval *levels = race_levels(&arena->track, arena->candidates, meter);
    g_autoptr(GArray) observations = g_array_new(false, false, sizeof(Observation));
    if (arena->meters.is_noisy[meter])
        tournament->noise =
            MAX(tournament->noise, levels->error * sqrt(arena->baseline->entrant.laps->len));
    double best = 0;
    for (unsigned i = 0; i < tournament->attempts->len; i++) {
        Attempt *attempt = attempt_at(tournament, i);
        unsigned index = 0;
        g_ptr_array_find(arena->candidates, attempt->candidate, &index);
        if (isnan(levels[index].middle))
            attempt->candidate = NULL;
        best = i == 0 && has_score(attempt) ? levels[index].middle : best;
        attempt->differences.of[meter] =
            has_score(attempt) ? levels[index].middle : best + FAILURE_LOSS;
        attempt->errors.of[meter] = has_score(attempt) ? levels[index].error : FAILURE_ERROR;
        g_array_append_vals(observations,
                            &(Observation){attempt->levels, attempt->differences.of[meter],
                                           attempt->errors.of[meter]},
                            1);
    }
    effects_observe(tournament->effects[meter], observations, tournament->random);
}

void beliefs_learn(Tournament *tournament) {
    tournament->noise = 0;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (tournament->effects[meter])
            observe(tournament, meter);
    for (unsigned i = 0; i < tournament->attempts->len; i++) {
        Attempt *attempt = attempt_at(tournament, i);
        Values believed = predict(tournament, attempt->levels, true);
        for (Meter meter = 0; meter < METER_COUNT; meter++) {
            double scatter = tournament->effects[meter]
                                 ? pow(effects_scatter(tournament->effects[meter]), 2)
                                 : 1;
            believed.of[meter] += (attempt->differences.of[meter] - believed.of[meter]) * scatter /
                                  (scatter + pow(attempt->errors.of[meter], 2));
        }
        attempt->cost = has_score(attempt) ? cost_of(tournament->arena, &believed) : SCORE_FAILED;
    }
    g_array_sort(tournament->attempts, compare_attempts);
}
