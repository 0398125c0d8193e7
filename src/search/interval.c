/* The Hodges-Lehmann estimate, and the interval of Wilcoxon's signed-rank test. Both are read from
 * the sorted means of every two differences, so a few wild runs move neither. */
#include "search/interval.h"

#include <math.h>

/* Standard deviations that hold 95% of a normal distribution. */
static const double DEVIATIONS = 1.96;

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(GArray *numbers) {
    g_array_sort(numbers, compare_numbers);
    return (g_array_index(numbers, double, (numbers->len - 1) / 2) +
            g_array_index(numbers, double, numbers->len / 2)) /
           2;
}

Interval interval_of(const GArray *differences) {
    const double *all = (const double *)differences->data;
    g_autoptr(GArray) means = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < differences->len; i++)
        for (unsigned j = 0; j <= i; j++)
            g_array_append_vals(means, &(double){(all[i] + all[j]) / 2}, 1);
    Interval interval = {median_of(means), -INFINITY, INFINITY, .pairs = differences->len};

    double count = differences->len;
    double deviation = sqrt(count * (count + 1) * (2 * count + 1) / 24);
    unsigned outside = (unsigned)MAX(floor((means->len - 1) / 2.0 - DEVIATIONS * deviation), 0);
    double low = g_array_index(means, double, outside);
    double high = g_array_index(means, double, means->len - 1 - outside);
    interval.error = (high - low) / 2 / MIN(DEVIATIONS, sqrt(count) / 1.25);
    if (differences->len >= FEWEST_PAIRS) {
        interval.low = low;
        interval.high = high;
    }
    return interval;
}

double relative_difference(double value, double reference) {
    return value == reference ? 0 : 2 * (value - reference) / (fabs(value) + fabs(reference));
}

double ratio_of_difference(double difference) {
    return difference >= 2    ? (double)INFINITY
           : difference <= -2 ? 0
                              : (2 + difference) / (2 - difference);
}

double value_at_difference(double reference, double difference) {
    return reference == 0
               ? difference
               : reference * ratio_of_difference(reference > 0 ? difference : -difference);
}
