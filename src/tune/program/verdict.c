/* The best of many noisy scores is partly luck, so a verdict uses no run that went into the choice.
 */
#include "tune/program/verdict.h"

static const double MOST_RACE_ROUNDS = 90;

/* A noisy tier is tied, so that the next may decide, if a loss beyond this is ruled out. */
static const double WIDEST_TIE = 0.02;

/* Standard errors by which a finalist should be within a limit, or behind to be no longer tied. */
static const double LIMIT_ERRORS = 1;
static const double TIE_ERRORS = 1.5;

/* And by which the holder must break one to lose its place. */
static const double HOLDER_ERRORS = 2;

/* The part of the race that goes to noisy limits, where there are any. */
static const double LIMITS_SHARE = 0.6;

static Interval compare(const Arena *arena, const Candidate *candidate, const Candidate *other,
                        unsigned tier) {
    return race_compare(&arena->track, &candidate->entrant, &other->entrant,
                        &arena->goal->tiers[tier]);
}

static double excess_of(const Arena *arena, const Candidate *candidate, double errors) {
    Values scores = arena_scores(arena, candidate, errors);
    return candidate->entrant.has_failed ? (double)INFINITY : arena_excess(arena, &scores);
}

static unsigned rounds_for(const Arena *arena, double share, double runs) {
    return (unsigned)CLAMP(share * (arena->deadline - clock_now()) /
                               (runs * MAX(arena->lap_seconds, G_MINFLOAT)),
                           0, MOST_RACE_ROUNDS);
}

/* Leaves those that are within the limits; if none is, the one that comes closest. */
static void apply_limits(Arena *arena, GPtrArray *field) {
    bool is_noisy = false;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        is_noisy |= arena->meters.is_noisy[meter] && arena->goal->limits[meter].text;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, field, NULL, NULL);
    g_ptr_array_add(all, arena->baseline);
    for (unsigned rounds = is_noisy ? rounds_for(arena, LIMITS_SHARE, all->len) : 0; rounds > 0;
         rounds--)
        race_round(&arena->track, all);
    double least = INFINITY;
    for (unsigned i = 0; i < field->len; i++)
        least = MIN(least, excess_of(arena, field->pdata[i], LIMIT_ERRORS));
    for (unsigned i = field->len; i-- > 0;)
        if (excess_of(arena, field->pdata[i], LIMIT_ERRORS) > least)
            g_ptr_array_remove_index(field, i);
}

void verdict_rank(Arena *arena, GPtrArray *finalists) {
    g_autoptr(GPtrArray) field = g_ptr_array_new();
    g_ptr_array_extend(field, finalists, NULL, NULL);
    arena->track.since = arena->track.rounds;
    apply_limits(arena, field);
    for (unsigned tier = 0; tier < arena->goal->tier_count; tier++) {
        bool is_last = tier + 1 == arena->goal->tier_count;
        /* Halving runs about half of the field on average. */
        race_run(&arena->track, field, &arena->goal->tiers[tier],
                 rounds_for(arena, 1, is_last ? field->len / 2.0 + 1 : field->len), is_last);
        for (unsigned i = field->len; i-- > 1;) {
            Interval gap = compare(arena, field->pdata[i], field->pdata[0], tier);
            if (gap.middle > TIE_ERRORS * gap.error)
                g_ptr_array_remove_index(field, i);
        }
    }
    Candidate *safest = NULL;
    for (unsigned i = 0; i < finalists->len; i++)
        if (!safest || excess_of(arena, finalists->pdata[i], 3 * LIMIT_ERRORS) <
                           excess_of(arena, safest, 3 * LIMIT_ERRORS))
            safest = finalists->pdata[i];
    g_ptr_array_set_size(finalists, 0);
    if (field->len)
        g_ptr_array_add(finalists, field->pdata[0]);
    if (field->len && safest != field->pdata[0])
        g_ptr_array_add(finalists, safest);
}

static bool clearly_beats(const Arena *arena, const Candidate *candidate, const Candidate *other) {
    for (unsigned tier = 0; tier < arena->goal->tier_count; tier++) {
        Interval difference = compare(arena, candidate, other, tier);
        double least = goal_least_gain(arena->goal, tier);
        if (difference.high < 0 && difference.middle <= -least)
            return true;
        if (!(difference.low <= 0 && difference.middle <= least && difference.high <= WIDEST_TIE))
            return false;
    }
    return false;
}

static GArray *list_figures(const Arena *arena, const Candidate *candidate) {
    GArray *figures = g_array_new(false, false, sizeof(Figure));
    for (const Meter *meter = arena->goal->meters;
         meter < arena->goal->meters + arena->goal->meter_count; meter++) {
        Values weights = weights_of(*meter);
        Figure figure = {
            *meter, arena->usual.of[*meter], race_value(&arena->track, &candidate->entrant, *meter),
            race_compare(&arena->track, &candidate->entrant, &arena->baseline->entrant, &weights)};
        /* Pairs give a better ratio than two medians do, but there is no ratio across zero. */
        if (figure.difference.pairs > 0 && figure.baseline * figure.tuned > 0)
            figure.tuned = value_at_difference(figure.baseline, figure.difference.middle);
        figure.tuned = *meter == METER_COMMAND ? figure.tuned : round(figure.tuned);
        g_array_append_val(figures, figure);
    }
    return figures;
}

static bool is_fit(const Arena *arena, const Candidate *candidate) {
    return candidate && excess_of(arena, candidate, 0) == 0;
}

Verdict verdict_reach(Arena *arena, Candidate *challenger, Candidate *holder, unsigned rounds) {
    Candidate *baseline = arena->baseline;
    g_autoptr(GPtrArray) field = g_ptr_array_new();
    for (Candidate *const *one =
             (Candidate *const[]){baseline, challenger ? challenger : holder, holder, NULL};
         *one; one++)
        if (!g_ptr_array_find(field, *one, NULL))
            g_ptr_array_add(field, *one);
    arena->meters.prefers_cycles = false;
    arena->track.since = arena->track.rounds;
    for (unsigned round = 0; round < rounds && field->len > 1; round++)
        race_round(&arena->track, field);
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (!isnan(race_value(&arena->track, &baseline->entrant, meter)))
            arena->usual.of[meter] = race_value(&arena->track, &baseline->entrant, meter);

    Candidate *winner = is_fit(arena, baseline) ? baseline : NULL;
    if (holder && excess_of(arena, holder, -HOLDER_ERRORS) == 0 &&
        !(winner && clearly_beats(arena, winner, holder)))
        winner = holder;
    if (challenger != baseline && is_fit(arena, challenger) &&
        (!winner || clearly_beats(arena, challenger, winner)) &&
        (!is_fit(arena, baseline) || clearly_beats(arena, challenger, baseline)))
        winner = challenger;
    bool is_sound = challenger && !challenger->entrant.has_failed;
    const Candidate *shown = winner && winner != baseline ? winner
                             : is_sound                   ? challenger
                                                          : baseline;
    return (Verdict){winner, list_figures(arena, shown),
                     meters_need_laps(&arena->meters) && field->len > 1 &&
                         arena->track.rounds - arena->track.since < FEWEST_PAIRS,
                     is_sound && clearly_beats(arena, baseline, challenger)};
}

void verdict_clear(Verdict *verdict) {
    g_clear_pointer(&verdict->figures, g_array_unref);
}
