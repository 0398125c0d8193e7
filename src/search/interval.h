/* What paired measurements say about a difference, with no assumption about their distribution. */
#pragma once

#include <glib.h>

typedef struct {
    double middle;
    double low; /* With `high`, a 95% confidence interval; infinite for too few pairs. */
    double high;
    double error;   /* The standard error of `middle`; 0 for fewer than two pairs. */
    unsigned pairs; /* 0 for a difference that is known exactly. */
} Interval;

/* The fewest that give an interval. */
enum { FEWEST_PAIRS = 6 };

/* From an array of doubles, which is not empty. */
Interval interval_of(const GArray *differences);

/* Of an array of doubles that is not empty, which it sorts. */
double median_of(GArray *numbers);

/* From -2 to 2: close to the logarithm of a ratio, but defined for any two numbers. */
double relative_difference(double value, double reference);

/* The ratio of two positive numbers that differ so. */
double ratio_of_difference(double difference);

/* The number of the reference's sign that differs so from it. */
double value_at_difference(double reference, double difference);
