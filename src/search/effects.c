/* Bayesian regression in which most effects are nil and a few are large, sampled by Gibbs's method
 * (George and McCulloch, "Variable Selection via Gibbs Sampling"). What the factors do not explain,
 * their interactions and the luck of layout, has a heavy-tailed distribution of unknown width. */
#include "search/effects.h"

#include "search/interval.h"

#include <math.h>

/* The prior. Each kind of effect is normal; sizes are in reaches. The compiler's own choices are
 * mostly good ones, so a large change is more likely a loss. */
static const struct {
    double chance;
    double mean;
    double deviation;
} KINDS[] = {{0.62, 0, 0.02}, {0.3, 0.1, 1}, {0.08, 1.5, 4}};

/* The width of the unexplained part is first taken to be this, on the strength of so many
 * observations, and its tails are those of Student's distribution with so many degrees. */
static const double FIRST_SCATTER = 0.01;
static const unsigned SCATTER_WEIGHT = 4;
static const unsigned DEGREES = 4;

/* Reaches suit observations whose middle half spans this much, and grow with a wider span. */
static const double USUAL_SPAN = 0.025;
static const double LARGEST_SCALE = 3;

enum { SETTLING_SWEEPS = 100, AVERAGING_SWEEPS = 400, DRAWING_SWEEPS = 10 };

typedef struct {
    double reach;
    double rarity; /* What its chances of not being nil are multiplied by. */
    double value;
    double sum;
    GArray *rows; /* unsigned: the observations that have it. */
} Effect;

typedef struct {
    double residual;
    double error;
    double weight; /* Its precision. */
    double tail;   /* Its own share of that. */
} Row;

struct Effects {
    GArray *all;    /* Effect. The first is what level 0 of every factor gives. */
    GArray *firsts; /* unsigned: for each factor, where level 1 is among them. */
    GArray *rows;
    double scatter;
    double scale;    /* Of all reaches. */
    unsigned sweeps; /* In each `sum`. */
};

static void effect_clear(void *effect) {
    g_array_unref(((Effect *)effect)->rows);
}

static void add_effect(Effects *effects, double reach, double rarity) {
    g_array_append_vals(
        effects->all, &(Effect){reach, rarity, .rows = g_array_new(false, false, sizeof(unsigned))},
        1);
}

Effects *effects_new(void) {
    Effects *effects = g_new(Effects, 1);
    *effects = (Effects){g_array_new(false, false, sizeof(Effect)),
                         g_array_new(false, false, sizeof(unsigned)),
                         g_array_new(false, false, sizeof(Row)), FIRST_SCATTER};
    g_array_set_clear_func(effects->all, effect_clear);
    add_effect(effects, 1, 1);
    return effects;
}

void effects_free(Effects *effects) {
    g_array_unref(effects->all);
    g_array_unref(effects->firsts);
    g_array_unref(effects->rows);
    g_free(effects);
}

void effects_add_factor(Effects *effects, unsigned levels, double reach) {
    g_array_append_val(effects->firsts, effects->all->len);
    for (unsigned level = 1; level < levels; level++)
        add_effect(effects, reach, MIN(1, 2.0 / (levels - 1)));
}

static Effect *effect_at(const Effects *effects, unsigned factor, unsigned level) {
    return &g_array_index(effects->all, Effect,
                          g_array_index(effects->firsts, unsigned, factor) + level - 1);
}

static double draw_normal(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

static double draw_chi_squared(GRand *random, unsigned degrees) {
    double sum = 0;
    while (degrees-- > 0)
        sum += pow(draw_normal(random), 2);
    return sum;
}

/* Given all the other effects, the observations give this one a precision and a weighted sum. */
static double draw_value(double reach, double rarity, double precision, double sum, GRand *random) {
    double best = -INFINITY, value = 0;
    for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++) {
        double mean = KINDS[kind].mean * reach;
        double prior = pow(KINDS[kind].deviation * reach, -2);
        double after = (sum + prior * mean) / (precision + prior);
        double evidence = log(KINDS[kind].chance * (kind ? rarity : 1)) +
                          (log(prior / (precision + prior)) + after * after * (precision + prior) -
                           mean * mean * prior) /
                              2;
        /* With Gumbel noise, the largest is drawn in proportion to its probability. */
        evidence -= log(-log(g_rand_double_range(random, G_MINDOUBLE, 1)));
        if (evidence > best) {
            best = evidence;
            value = after + draw_normal(random) / sqrt(precision + prior);
        }
    }
    return value;
}

static void draw_effect(Effect *effect, double scale, Row *rows, GRand *random) {
    const unsigned *own = (const unsigned *)effect->rows->data;
    double precision = 0, sum = 0;
    for (unsigned i = 0; i < effect->rows->len; i++) {
        precision += rows[own[i]].weight;
        sum += rows[own[i]].weight * (rows[own[i]].residual + effect->value);
    }
    double change =
        draw_value(scale * effect->reach, effect->rarity, precision, sum, random) - effect->value;
    for (unsigned i = 0; i < effect->rows->len; i++)
        rows[own[i]].residual -= change;
    effect->value += change;
    effect->sum += effect->value;
}

static void draw_scatter(Effects *effects, GRand *random) {
    Row *rows = (Row *)effects->rows->data;
    double before = pow(effects->scatter, 2);
    double squares = SCATTER_WEIGHT * pow(FIRST_SCATTER, 2);
    for (Row *row = rows; row < rows + effects->rows->len; row++) {
        double variance = before + pow(row->error, 2);
        row->tail =
            draw_chi_squared(random, DEGREES + 1) / (DEGREES + pow(row->residual, 2) / variance);
        row->weight = row->tail / variance;
        double share = before / variance;
        squares += pow(share * row->residual * sqrt(row->tail) +
                           draw_normal(random) * sqrt(before * (1 - share)),
                       2);
    }
    effects->scatter =
        sqrt(squares / draw_chi_squared(random, SCATTER_WEIGHT + effects->rows->len));
}

static void sweep(Effects *effects, unsigned times, GRand *random) {
    for (unsigned time = 0; time < times; time++) {
        draw_scatter(effects, random);
        for (unsigned i = 0; i < effects->all->len; i++)
            draw_effect(&g_array_index(effects->all, Effect, i), effects->scale,
                        (Row *)effects->rows->data, random);
    }
    effects->sweeps += times;
}

static double scale_for(const GArray *observations) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (unsigned row = 0; row < observations->len; row++)
        g_array_append_val(values, g_array_index(observations, Observation, row).value);
    if (values->len == 0)
        return 1;
    median_of(values);
    double span = g_array_index(values, double, 3 * values->len / 4) -
                  g_array_index(values, double, values->len / 4);
    return CLAMP(span / USUAL_SPAN, 1, LARGEST_SCALE);
}

void effects_observe(Effects *effects, const GArray *observations, GRand *random) {
    Effect *all = (Effect *)effects->all->data;
    for (unsigned i = 0; i < effects->all->len; i++) {
        g_array_set_size(all[i].rows, 0);
        all[i].value = 0;
    }
    g_array_set_size(effects->rows, 0);
    for (unsigned row = 0; row < observations->len; row++) {
        const Observation *observation = &g_array_index(observations, Observation, row);
        g_array_append_vals(effects->rows, &(Row){observation->value, observation->error}, 1);
        g_array_append_val(all->rows, row);
        for (unsigned factor = 0; factor < effects->firsts->len; factor++)
            if (observation->levels[factor])
                g_array_append_val(effect_at(effects, factor, observation->levels[factor])->rows,
                                   row);
    }
    effects->scatter = 1;
    effects->scale = scale_for(observations);
    sweep(effects, SETTLING_SWEEPS, random);
    for (unsigned i = 0; i < effects->all->len; i++)
        all[i].sum = 0;
    effects->sweeps = 0;
    sweep(effects, AVERAGING_SWEEPS, random);
}

void effects_draw(Effects *effects, GRand *random) {
    sweep(effects, DRAWING_SWEEPS, random);
}

static double value_of(const Effects *effects, const Effect *effect, bool is_mean) {
    return is_mean ? effect->sum / effects->sweeps : effect->value;
}

double effects_of(const Effects *effects, unsigned factor, unsigned level, bool is_mean) {
    return level ? value_of(effects, effect_at(effects, factor, level), is_mean) : 0;
}

double effects_predict(const Effects *effects, const uint8_t *levels, bool is_mean) {
    double sum = value_of(effects, (const Effect *)effects->all->data, is_mean);
    for (unsigned factor = 0; factor < effects->firsts->len; factor++)
        sum += effects_of(effects, factor, levels[factor], is_mean);
    return sum;
}

double effects_scatter(const Effects *effects) {
    return effects->scatter;
}
