/* Learns what each setting of many factors does to a measure, from a few noisy observations in each
 * of which several factors are set. Level 0 of a factor leaves things as they are. */
#pragma once

#include "support/random.h"

typedef struct Effects Effects;

Effects *effects_new(void);
void effects_free(Effects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effects, effects_free)

/* `reach` is the size of a likely effect. Factors are numbered in order, and come before
 * observations. */
void effects_add_factor(Effects *effects, unsigned levels, double reach);

typedef struct {
    const uint8_t *levels; /* One for each factor; borrowed. */
    double value;
    double error; /* Its standard error. */
} Observation;

/* Replaces all that it had observed with this array of Observation. */
void effects_observe(Effects *effects, const GArray *observations, GRand *random);

/* Moves on to another account of the observations, drawn by how plausible it is. */
void effects_draw(Effects *effects, GRand *random);

/* By the account drawn last, or else the mean of all that were drawn for these observations. */
double effects_of(const Effects *effects, unsigned factor, unsigned level, bool is_mean);
double effects_predict(const Effects *effects, const uint8_t *levels, bool is_mean);

/* The standard deviation of what the factors and the observations' errors leave unexplained. */
double effects_scatter(const Effects *effects);
