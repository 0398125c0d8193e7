/* What the user asks for: objectives with weights, further ones that break ties, and limits. */
#pragma once

#include "objective/objective.h"
#include "search/race.h"

typedef struct {
    double most; /* In the objective's unit; or with `is_relative`, times the baseline's score. */
    bool is_relative;
    const char *text; /* As typed; NULL if there is no limit. */
} Limit;

typedef struct {
    Values tiers[METER_COUNT]; /* Weights that sum to 1. Each tier breaks the ties of the one
                                  before. */
    unsigned tier_count;
    Limit limits[METER_COUNT];
    Meter meters[METER_COUNT]; /* All that it names, in that order. */
    unsigned meter_count;
} Goal;

/* `size`, `size,speed` or `3*speed+size`, into a goal of zeros. These fail with ERROR_USAGE. */
bool goal_read(const char *text, Goal *goal, GError **error);

/* `size=64KiB`, `speed=105%` or `speed=+5%`. The goal borrows the text. */
bool goal_read_limit(const char *text, Goal *goal, GError **error);

/* As one word, with each limit after a `;`. The caller frees it. */
char *goal_format(const Goal *goal);

bool goal_has(const Goal *goal, Meter meter);
bool goal_needs_run(const Goal *goal);

/* The most that a score may be, given the baseline's. Infinite without a limit. */
double goal_ceiling(const Goal *goal, Meter meter, double baseline);

/* The least relative gain in a tier that counts. */
double goal_least_gain(const Goal *goal, unsigned tier);

/* Weights that pick out one objective. */
Values weights_of(Meter meter);
