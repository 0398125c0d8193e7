/* The timer's statistics, on fake clocks; and the model of effects, on made-up programs. */
#include "check.h"

#include "search/effects.h"
#include "search/race.h"

#include <math.h>

enum { FIELD = 8, ROUNDS = 40, TRIES = 400 };

static const Values TIME = {{1}};

typedef struct {
    Entrant entrant;
    double seconds;
    unsigned runs;
} Program;

/* A machine with slow spells, jitter, and now and then a wild run. */
typedef struct {
    GRand *random;
    double spell;
} Machine;

static bool run(Entrant *entrant, Values *values, void *data) {
    Machine *machine = data;
    Program *program = (Program *)entrant;
    if (random_below(machine->random, 25) == 0)
        machine->spell = g_rand_double_range(machine->random, 1, 1.6);
    values->of[0] = program->seconds * machine->spell *
                    (1 - 0.04 * log(1 - g_rand_double(machine->random))) *
                    (random_below(machine->random, 20) ? 1 : 3);
    program->runs++;
    entrant->has_failed = program->seconds == 0;
    return !entrant->has_failed;
}

static bool has_time(unsigned, void *) {
    return true;
}

static GPtrArray *enter(Program *programs, unsigned count) {
    GPtrArray *field = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        programs[i].entrant.known.of[0] = NAN;
        g_ptr_array_add(field, &programs[i]);
    }
    return field;
}

static Interval compare(double seconds, unsigned rounds, Hash seed) {
    g_autoptr(GRand) random = random_new(seed);
    Track track = {run, has_time, &(Machine){random, 1}, random};
    Program pair[] = {{.seconds = seconds}, {.seconds = 1}};
    g_autoptr(GPtrArray) field = enter(pair, 2);
    for (unsigned round = 0; round < rounds; round++)
        race_round(&track, field);
    Interval interval = race_compare(&track, &pair[0].entrant, &pair[1].entrant, &TIME);
    entrant_clear(&pair[0].entrant);
    entrant_clear(&pair[1].entrant);
    return interval;
}

TEST(equal_programs_seldom_seem_to_differ) {
    for (unsigned rounds = FEWEST_PAIRS; rounds <= ROUNDS; rounds *= 2) {
        unsigned wins = 0;
        for (Hash seed = 0; seed < TRIES; seed++)
            wins += compare(1, rounds, seed).high < 0;
        assert_in_range(wins, 0, TRIES / 20);
    }
}

TEST(the_interval_holds_the_true_ratio_and_shows_a_gain) {
    unsigned covered = 0, wins = 0;
    for (Hash seed = 0; seed < TRIES; seed++) {
        Interval interval = compare(0.92, ROUNDS, seed);
        covered +=
            ratio_of_difference(interval.low) < 0.92 && 0.92 < ratio_of_difference(interval.high);
        wins += interval.high < 0;
    }
    assert_in_range(covered, TRIES * 92 / 100, TRIES * 99 / 100);
    assert_in_range(wins, TRIES * 90 / 100, TRIES);
}

TEST(too_few_runs_show_nothing) {
    assert_true(isinf(compare(0.1, FEWEST_PAIRS - 1, 0).high));
}

TEST(a_race_finds_the_fastest_and_spends_little_on_losers) {
    unsigned found = 0, wasted = 0;
    for (Hash seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        Track track = {run, has_time, &(Machine){random, 1}, random};
        Program programs[FIELD] = {{.seconds = 1},    {.seconds = 1.01}, {.seconds = 2},
                                   {.seconds = 0.93}, {.seconds = 0},    {.seconds = 1},
                                   {.seconds = 1.05}, {.seconds = 0.99}};
        g_autoptr(GPtrArray) field = enter(programs, FIELD);
        race_run(&track, field, &TIME, ROUNDS, true);
        found += field->pdata[0] == &programs[3];
        wasted += programs[2].runs;
        assert_int_equal(programs[4].runs, 1);
        for (unsigned i = 0; i < FIELD; i++)
            entrant_clear(&programs[i].entrant);
    }
    assert_in_range(found, 90, 100);
    assert_in_range(wasted, 300, 700);
}

TEST(levels_join_programs_that_never_ran_together) {
    g_autoptr(GRand) random = random_new(1);
    Track track = {run, has_time, &(Machine){random, 1}, random};
    Program programs[] = {{.seconds = 1}, {.seconds = 0.8}, {.seconds = 1.25}};
    g_autoptr(GPtrArray) all = enter(programs, 3);
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        g_autoptr(GPtrArray) pair = enter(programs, 1);
        g_ptr_array_add(pair, &programs[1 + round % 2]);
        race_round(&track, pair);
    }
    g_autofree Interval *levels = race_levels(&track, all, 0);
    for (unsigned i = 0; i < 3; i++) {
        assert_true(fabs(ratio_of_difference(levels[i].middle) / programs[i].seconds - 1) < 0.03);
        entrant_clear(&programs[i].entrant);
    }
}

static bool run_quietly(Entrant *entrant, Values *values, void *random) {
    values->of[0] = ((Program *)entrant)->seconds * g_rand_double_range(random, 1, 1.001);
    return true;
}

TEST(levels_are_exact_on_a_quiet_machine) {
    enum { HEATS = 5, HEAT = 6 };
    g_autoptr(GRand) random = random_new(1);
    Track track = {run_quietly, has_time, random, random};
    Program programs[1 + HEATS * HEAT] = {{.seconds = 1}};
    g_autoptr(GPtrArray) all = enter(programs, G_N_ELEMENTS(programs));
    for (unsigned i = 1; i < all->len; i++)
        programs[i].seconds = 1 - 0.01 * i;
    for (size_t round = 0; round < (size_t)2 * HEATS; round++) {
        g_autoptr(GPtrArray) heat = enter(programs + 1 + round / 2 * HEAT, HEAT);
        g_ptr_array_add(heat, programs);
        race_round(&track, heat);
    }
    g_autofree Interval *levels = race_levels(&track, all, 0);
    for (unsigned i = 0; i < all->len; i++) {
        assert_true(fabs(ratio_of_difference(levels[i].middle) - programs[i].seconds) < 0.003);
        entrant_clear(&programs[i].entrant);
    }
}

TEST(a_few_effects_are_found_among_many_factors) {
    enum { FACTORS = 60, OBSERVED = 70 };
    static const double truth[FACTORS] = {[3] = -0.05, [17] = 0.2, [40] = -0.04};
    static uint8_t levels[OBSERVED][FACTORS];
    g_autoptr(GRand) random = random_new(2);
    g_autoptr(Effects) effects = effects_new();
    for (unsigned factor = 0; factor < FACTORS; factor++)
        effects_add_factor(effects, 3, 0.015);
    g_autoptr(GArray) observations = g_array_new(false, false, sizeof(Observation));
    for (unsigned row = 0; row < OBSERVED; row++) {
        Observation observation = {
            levels[row], -0.1 + g_rand_double_range(random, -0.02, 0.02) + (row == 5), 0.012};
        for (unsigned factor = 0; factor < FACTORS; factor++) {
            levels[row][factor] = (uint8_t)(random_below(random, 5) % 3);
            observation.value += levels[row][factor] == 1 ? truth[factor] : 0;
        }
        g_array_append_val(observations, observation);
    }
    effects_observe(effects, observations, random);
    for (unsigned factor = 0; factor < FACTORS; factor++) {
        assert_true(fabs(effects_of(effects, factor, 1, true) - truth[factor]) < 0.02);
        assert_true(fabs(effects_of(effects, factor, 2, true)) < 0.02);
    }
}

int main(void) {
    return RUN(cmocka_unit_test(equal_programs_seldom_seem_to_differ),
               cmocka_unit_test(the_interval_holds_the_true_ratio_and_shows_a_gain),
               cmocka_unit_test(too_few_runs_show_nothing),
               cmocka_unit_test(a_race_finds_the_fastest_and_spends_little_on_losers),
               cmocka_unit_test(levels_join_programs_that_never_ran_together),
               cmocka_unit_test(levels_are_exact_on_a_quiet_machine),
               cmocka_unit_test(a_few_effects_are_found_among_many_factors));
}
