/* The survey of random terrains, against the definitions applied to every pair of strings. */
#include "check.h"

#include "study/terrain.h"
#include "support/random.h"

#include <math.h>

enum { LETTERS = 3, LENGTH = 4, SIZE = 81, NEIGHBOURS = 8 };

static unsigned distance(unsigned a, unsigned b) {
    unsigned differing = 0;
    for (unsigned at = 0; at < LENGTH; at++, a /= LETTERS, b /= LETTERS)
        differing += a % LETTERS != b % LETTERS;
    return differing;
}

typedef struct {
    unsigned lower, equal, depth, lowest;
} View;

static View look(const uint32_t *heights, unsigned at) {
    View view = {.lowest = at};
    for (unsigned other = 0; other < SIZE; other++) {
        unsigned away = distance(at, other);
        view.lower += away == 1 && heights[other] < heights[at];
        view.equal += away == 1 && heights[other] == heights[at];
        if (away == 1 && heights[other] < heights[view.lowest])
            view.lowest = other;
        if (heights[other] < heights[at] && (view.depth == 0 || away < view.depth))
            view.depth = away;
    }
    return view;
}

static void take(GArray *counts, unsigned index) {
    assert_true(index < counts->len && g_array_index(counts, uint64_t, index)-- > 0);
}

static void assert_empty(const GArray *counts) {
    for (unsigned i = 0; i < counts->len; i++)
        assert_int_equal(g_array_index(counts, uint64_t, i), 0);
}

TEST(minima_and_their_depths_are_as_defined) {
    for (Hash seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        uint32_t heights[SIZE];
        unsigned levels = 1 + random_below(random, 30);
        for (unsigned at = 0; at < SIZE; at++)
            heights[at] = random_below(random, levels);
        g_auto(Relief) relief = terrain_survey(&(Terrain){LETTERS, LENGTH, SIZE, heights, levels});
        double chance = relief_chance_downhill(&relief, NEIGHBOURS, 1);
        double lower = 0, slopes = 0;
        for (unsigned at = 0; at < SIZE; at++) {
            View view = look(heights, at);
            take(relief.choices, view.lower);
            lower += view.lower;
            slopes += view.lower > 0;
            if (view.lower == 0) {
                take(view.equal ? relief.nonstrict : relief.strict, heights[at]);
                take(relief.depths, view.depth);
            }
        }
        assert_true(fabs(chance * slopes - lower / (double)NEIGHBOURS) < 1e-9);
        assert_empty(relief.strict);
        assert_empty(relief.nonstrict);
        assert_empty(relief.depths);
    }
}

TEST(steps_are_those_of_steepest_descent) {
    for (Hash seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        uint32_t heights[SIZE];
        for (unsigned at = 0; at < SIZE; at++)
            heights[at] = random_below(random, 50) * SIZE + at;
        g_auto(Relief) relief =
            terrain_survey(&(Terrain){LETTERS, LENGTH, SIZE, heights, 50 * SIZE});
        for (unsigned start = 0; start < SIZE; start++) {
            unsigned steps = 0;
            for (unsigned at = start; look(heights, at).lower; at = look(heights, at).lowest)
                steps++;
            take(relief.steps, steps);
        }
        assert_true(fabs(relief_chance_downhill(&relief, NEIGHBOURS, NEIGHBOURS) - 1) < 1e-9);
    }
}

int main(void) {
    return RUN(cmocka_unit_test(minima_and_their_depths_are_as_defined),
               cmocka_unit_test(steps_are_those_of_steepest_descent));
}
