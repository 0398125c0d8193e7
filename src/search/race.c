/* Racing, after Maron and Moore, with the successive halving of Karnin, Koren and Somekh. */
#include "search/race.h"

#include <math.h>

/* Standard errors behind the leader at which an entrant is dropped, and the rounds that it gets
 * first. */
static const double HOPELESS = 3;
enum { FIRST_ROUNDS = 3 };

/* A normal distribution's deviation over its median distance; and what residuals understate it by.
 */
static const double SPREAD_PER_MEDIAN = 1.48;
static const double FITTING_LOSS = 1.4;

/* Drawing wild residuals in slows the fit to a crawl, so it comes only once the means have settled.
 */
enum { PLAIN_POLISHES = 40, POLISHES = 55 };

typedef struct {
    unsigned round;
    Values values;
} Lap;

void entrant_clear(Entrant *entrant) {
    g_clear_pointer(&entrant->laps, g_array_unref);
}

bool race_round(Track *track, const GPtrArray *entrants) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (unsigned i = 0; i < entrants->len; i++)
        if (!((Entrant *)entrants->pdata[i])->has_failed &&
            !g_ptr_array_find(order, entrants->pdata[i], NULL))
            g_ptr_array_insert(order, (int)random_below(track->random, order->len + 1),
                               entrants->pdata[i]);
    if (!track->has_time(order->len, track->data))
        return false;
    for (unsigned i = 0; i < order->len; i++) {
        Entrant *entrant = order->pdata[i];
        Lap lap = {track->rounds, entrant->known};
        if (!entrant->laps)
            entrant->laps = g_array_new(false, false, sizeof(Lap));
        if (track->run(entrant, &lap.values, track->data))
            g_array_append_val(entrant->laps, lap);
    }
    track->rounds++;
    return true;
}

static unsigned count_laps(const Entrant *entrant) {
    return entrant->laps ? entrant->laps->len : 0;
}

double race_weigh(const Values *values, const Values *reference, const Values *weights) {
    double sum = 0;
    for (unsigned i = 0; i < MOST_MEASURES; i++)
        if (weights->of[i] != 0)
            sum += weights->of[i] * relative_difference(values->of[i], reference->of[i]);
    return sum;
}

Interval race_compare(const Track *track, const Entrant *entrant, const Entrant *reference,
                      const Values *weights) {
    double known =
        entrant == reference ? 0 : race_weigh(&entrant->known, &reference->known, weights);
    if (!isnan(known))
        return (Interval){known, known, known};
    g_autoptr(GArray) differences = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0, j = 0; i < count_laps(entrant) && j < count_laps(reference);) {
        const Lap *ours = &g_array_index(entrant->laps, Lap, i);
        const Lap *theirs = &g_array_index(reference->laps, Lap, j);
        if (ours->round == theirs->round && ours->round >= track->since)
            g_array_append_vals(differences,
                                &(double){race_weigh(&ours->values, &theirs->values, weights)}, 1);
        i += ours->round <= theirs->round;
        j += theirs->round <= ours->round;
    }
    return differences->len ? interval_of(differences) : (Interval){NAN, -INFINITY, INFINITY};
}

double race_value(const Track *track, const Entrant *entrant, unsigned measure) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < count_laps(entrant); i++)
        if (g_array_index(entrant->laps, Lap, i).round >= track->since)
            g_array_append_val(values, g_array_index(entrant->laps, Lap, i).values.of[measure]);
    return isnan(entrant->known.of[measure]) && values->len ? median_of(values)
                                                            : entrant->known.of[measure];
}

/* A run as its entrant's level plus its round's, plus noise. */
typedef struct {
    unsigned groups[2]; /* Entrant and round. */
    double residual;
} Cell;

/* Moves each group of one kind by the mean of its residuals, with those beyond `reach` drawn in. */
static void polish(GArray *cells, unsigned kind, double *levels, unsigned count, double reach) {
    g_autofree double *sums = g_new0(double, count);
    g_autofree double *weights = g_new0(double, count);
    Cell *all = (Cell *)cells->data;
    for (const Cell *cell = all; cell < all + cells->len; cell++) {
        double weight = fabs(cell->residual) > reach ? reach / fabs(cell->residual) : 1;
        sums[cell->groups[kind]] += weight * cell->residual;
        weights[cell->groups[kind]] += weight;
    }
    for (unsigned i = 0; i < count; i++)
        levels[i] += sums[i] = weights[i] > 0 ? sums[i] / weights[i] : 0;
    for (Cell *cell = all; cell < all + cells->len; cell++)
        cell->residual -= sums[cell->groups[kind]];
}

static double spread_of(const GArray *cells) {
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < cells->len; i++)
        g_array_append_vals(sizes, &(double){fabs(g_array_index(cells, Cell, i).residual)}, 1);
    return cells->len ? MAX(SPREAD_PER_MEDIAN * median_of(sizes), G_MINDOUBLE) : 0;
}

Interval *race_levels(const Track *track, const GPtrArray *entrants, unsigned measure) {
    double usual = race_value(track, entrants->pdata[0], measure);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
    for (unsigned i = 0; i < entrants->len; i++) {
        const Entrant *entrant = entrants->pdata[i];
        for (unsigned j = 0; isnan(entrant->known.of[measure]) && j < count_laps(entrant); j++) {
            const Lap *lap = &g_array_index(entrant->laps, Lap, j);
            g_array_append_vals(
                cells,
                &(Cell){{i, lap->round}, relative_difference(lap->values.of[measure], usual)}, 1);
        }
    }
    g_autofree double *own = g_new0(double, entrants->len);
    g_autofree double *rounds = g_new0(double, track->rounds + 1);
    double spread = INFINITY;
    for (unsigned pass = 0; pass < POLISHES; pass++) {
        polish(cells, 1, rounds, track->rounds, spread);
        polish(cells, 0, own, entrants->len, spread);
        if (pass >= PLAIN_POLISHES)
            spread = spread_of(cells);
    }
    Interval *levels = g_new(Interval, entrants->len);
    for (unsigned i = 0; i < entrants->len; i++) {
        const Entrant *entrant = entrants->pdata[i];
        levels[i] = isnan(entrant->known.of[measure]) && count_laps(entrant)
                        ? (Interval){own[i] - own[0],
                                     .error = FITTING_LOSS * spread / sqrt(count_laps(entrant))}
                        : (Interval){relative_difference(entrant->known.of[measure], usual)};
    }
    return levels;
}

typedef struct {
    Entrant *entrant;
    double deficit;
} Standing;

static int compare_standings(const void *a, const void *b) {
    return (((const Standing *)a)->deficit > ((const Standing *)b)->deficit) -
           (((const Standing *)a)->deficit < ((const Standing *)b)->deficit);
}

/* By the mean difference from the others, which is steadier than that from any one. */
static void rank(const Track *track, GPtrArray *field, const Values *weights) {
    g_autoptr(GArray) standings = g_array_new(false, false, sizeof(Standing));
    for (unsigned i = 0; i < field->len; i++) {
        Standing standing = {field->pdata[i]};
        for (unsigned j = 0; j < field->len; j++) {
            double deficit = race_compare(track, standing.entrant, field->pdata[j], weights).middle;
            standing.deficit +=
                isnan(deficit) || ((Entrant *)field->pdata[j])->has_failed ? 0 : deficit;
        }
        if (!standing.entrant->has_failed)
            g_array_append_val(standings, standing);
    }
    g_array_sort(standings, compare_standings);
    g_ptr_array_set_size(field, 0);
    for (unsigned i = 0; i < standings->len; i++)
        g_ptr_array_add(field, g_array_index(standings, Standing, i).entrant);
}

bool race_is_behind(const Track *track, const Entrant *entrant, const Entrant *leader,
                    const Values *weights) {
    Interval gap = race_compare(track, entrant, leader, weights);
    return (gap.pairs == 0 || gap.pairs >= FIRST_ROUNDS) && gap.middle > HOPELESS * gap.error;
}

/* Returns whether more runs could still tell any two apart. */
static bool drop_losers(const Track *track, GPtrArray *field, const Values *weights) {
    rank(track, field, weights);
    for (unsigned i = field->len; i-- > 1;)
        if (race_is_behind(track, field->pdata[i], field->pdata[0], weights))
            g_ptr_array_remove_index(field, i);
    return field->len > 1 && isnan(race_weigh(&((Entrant *)field->pdata[0])->known,
                                              &((Entrant *)field->pdata[1])->known, weights));
}

void race_run(Track *track, GPtrArray *field, const Values *weights, unsigned rounds, bool halves) {
    unsigned stage = MAX(rounds / g_bit_storage(MAX(field->len, 2) - 1), FIRST_ROUNDS);
    for (unsigned round = 1; drop_losers(track, field, weights) && round <= rounds; round++) {
        if (halves && round > 1 && (round - 1) % stage == 0 && field->len > 2)
            g_ptr_array_set_size(field, (int)(field->len + 1) / 2);
        if (!race_round(track, field))
            break;
    }
}
