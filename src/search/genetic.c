/* The genetic algorithms of Cooper et al. That of "Searching for Compilation Sequences" crosses
 * strings of one length at one point. That of their proposal swaps stretches between two points, so
 * lengths vary, and the shorter of two equals wins. */
#include "search/search.h"

/* `elite` is the percentage that survives; `mutation` the chance for each position. */
enum { POPULATION, GENERATIONS, ELITE, MUTATION, POINTS };

/* A child that is still no new string after so many mutations is let be. */
enum { MOST_MUTATIONS = 1000 };

/* Fitness is scaled from this for the worst score to 1 for the best. */
static const double LEAST_FITNESS = 0.05;

typedef struct {
    unsigned generations;
} Breeder;

static int compare_trials(const void *a, const void *b) {
    const Trial *first = a;
    const Trial *second = b;
    return first->score != second->score
               ? (first->score > second->score) - (first->score < second->score)
               : (int)first->sequence.length - (int)second->sequence.length;
}

/* Running totals, for a population that is sorted. What failed has none, unless all did. */
static double *sum_fitness(const Trial *parents, unsigned count) {
    unsigned last = count - 1;
    while (last > 0 && parents[last].score == SCORE_FAILED)
        last--;
    Score worst = parents[last].score;
    double *totals = g_new(double, count);
    for (unsigned i = 0; i < count; i++) {
        double fitness = parents[i].score <= worst;
        if (i <= last && worst > parents[0].score)
            fitness = LEAST_FITNESS +
                      (1 - LEAST_FITNESS) * (worst - parents[i].score) / (worst - parents[0].score);
        totals[i] = (i ? totals[i - 1] : 0) + fitness;
    }
    return totals;
}

static const Sequence *choose(Search *search, const Trial *parents, const double *totals,
                              unsigned count) {
    double ticket = g_rand_double(search->random) * totals[count - 1];
    unsigned i = 0;
    while (i + 1 < count && totals[i] <= ticket)
        i++;
    return &parents[i].sequence;
}

static Sequence cross_at_one_point(GRand *random, const Sequence *mother, const Sequence *father) {
    Sequence child = *mother;
    for (unsigned at = 1 + random_below(random, MAX(child.length, 2) - 1); at < child.length; at++)
        child.genes[at] = father->genes[at];
    return child;
}

typedef struct {
    unsigned from;
    unsigned count;
} Stretch;

static Stretch draw_stretch(GRand *random, const Sequence *sequence) {
    unsigned a = random_below(random, sequence->length + 1);
    unsigned b = random_below(random, sequence->length + 1);
    return (Stretch){MIN(a, b), MAX(a, b) - MIN(a, b)};
}

static Sequence cross_at_two_points(Search *search, const Sequence *mother,
                                    const Sequence *father) {
    Sequence child = *mother;
    Stretch lost = draw_stretch(search->random, mother);
    Stretch gained = draw_stretch(search->random, father);
    sequence_remove(&child, lost.from, lost.count);
    for (unsigned i = 0; i < gained.count && child.length < search->space->longest; i++)
        sequence_insert(&child, lost.from + i, father->genes[gained.from + i]);
    return child.length ? child : *mother;
}

static void queue_unique(Search *search, Sequence child) {
    for (unsigned i = 0; i < MOST_MUTATIONS && !search_is_fresh(search, &child); i++)
        space_mutate(search->space, search->random, &child,
                     random_below(search->random, child.length));
    search_queue(search, &child);
}

static void breed(Search *search, const Trial *parents, unsigned count) {
    g_autofree double *totals = sum_fitness(parents, count);
    unsigned elite = (unsigned)ceil(count * search_setting(search, ELITE) / 100);
    for (unsigned i = 0; i < elite; i++)
        search_queue(search, &parents[i].sequence);
    for (unsigned i = elite; i < count; i++) {
        const Sequence *mother = choose(search, parents, totals, count);
        const Sequence *father = choose(search, parents, totals, count);
        Sequence child = search_setting(search, POINTS) > 1
                             ? cross_at_two_points(search, mother, father)
                             : cross_at_one_point(search->random, mother, father);
        for (unsigned at = 0; at < child.length; at++)
            if (g_rand_double(search->random) < search_setting(search, MUTATION))
                space_mutate(search->space, search->random, &child, at);
        queue_unique(search, child);
    }
}

static void plan(Search *search, const Trial *last, unsigned count) {
    Breeder *breeder = search->state;
    if (count == 0) {
        if (search->start.sequence.length)
            search_queue(search, &search->start.sequence);
        while (search->round->len < (unsigned)search_setting(search, POPULATION))
            queue_unique(search,
                         space_draw_string(search->space, search->random, search_length(search)));
    } else if (breeder->generations++ < (unsigned)search_setting(search, GENERATIONS)) {
        g_autoptr(GArray) parents = g_array_sized_new(false, false, sizeof(Trial), count);
        g_array_sort(g_array_append_vals(parents, last, count), compare_trials);
        breed(search, (const Trial *)parents->data, count);
    }
}

#define BREEDER(name, summary, population, generations, points)                                    \
    {                                                                                              \
        name, summary, sizeof(Breeder), .plan = plan, .settings = {                                \
            {"population", population, 2, 1e4},                                                    \
            {"generations", generations, 0, 1e6},                                                  \
            {"elite", 10, 0, 100, true},                                                           \
            {"mutation", 0.02, 0, 1, true},                                                        \
            {"points", points, 1, 2}                                                               \
        }                                                                                          \
    }

const Method method_ga_50x50 =
    BREEDER("ga-50x50", "A genetic algorithm, for 50 generations", 50, 50, 1);
const Method method_ga_50x100 =
    BREEDER("ga-50x100", "A genetic algorithm, for 100 generations", 50, 100, 1);
const Method method_ga_variable =
    BREEDER("ga-variable", "A genetic algorithm over sequences of varying length", 100, 200, 2);
