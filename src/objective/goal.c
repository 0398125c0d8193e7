/* Goals from and to text. */
#include "objective/goal.h"

#include <string.h>

G_STATIC_ASSERT((int)METER_COUNT <= (int)MOST_MEASURES);

static const struct {
    const char *unit;
    const char *suffixes;
    double scale;
} SUFFIXES[] = {
    {"bytes", "B", 1},           {"bytes", "K k KiB", 1 << 10}, {"bytes", "M MiB", 1 << 20},
    {"bytes", "kB", 1e3},        {"bytes", "MB", 1e6},          {"microseconds", "us", 1},
    {"microseconds", "ms", 1e3}, {"microseconds", "s", 1e6},
};

bool goal_has(const Goal *goal, Meter meter) {
    for (unsigned i = 0; i < goal->meter_count; i++)
        if (goal->meters[i] == meter)
            return true;
    return false;
}

static bool read_meter(const char *name, Meter *meter, GError **error) {
    for (*meter = 0; *meter < METER_COUNT; ++*meter)
        if (g_str_equal(OBJECTIVES[*meter]->name, name))
            return true;
    return fail(error, ERROR_USAGE, "unknown objective '%s'; see `hone list objectives`", name);
}

static bool read_term(char *text, Goal *goal, Values *tier, GError **error) {
    char *star = strchr(text, '*');
    char *end = NULL;
    double weight = star ? g_ascii_strtod(text, &end) : 1;
    if (star && (end + strspn(end, " ") != star || !isfinite(weight) || weight <= 0))
        return fail(error, ERROR_USAGE, "in '%s', the weight before `*` is not a positive number",
                    text);
    Meter meter;
    if (!read_meter(g_strstrip(star ? star + 1 : text), &meter, error))
        return false;
    if (goal_has(goal, meter))
        return fail(error, ERROR_USAGE, "--for names '%s' twice", OBJECTIVES[meter]->name);
    goal->meters[goal->meter_count++] = meter;
    tier->of[meter] = weight;
    return true;
}

static bool read_tier(const char *text, Goal *goal, GError **error) {
    g_auto(GStrv) terms = g_strsplit(*text ? text : " ", "+", -1);
    Values tier = {};
    for (char **term = terms; *term; term++)
        if (!read_term(*term, goal, &tier, error))
            return false;
    double sum = 0;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        sum += tier.of[meter];
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        tier.of[meter] /= sum;
    goal->tiers[goal->tier_count++] = tier;
    return true;
}

bool goal_read(const char *text, Goal *goal, GError **error) {
    g_auto(GStrv) tiers = g_strsplit(*text ? text : " ", ",", -1);
    for (char **tier = tiers; *tier; tier++)
        if (!read_tier(*tier, goal, error))
            return false;
    return true;
}

/* A time needs its unit, since nobody would guess microseconds. */
static double scale_of(Meter meter, const char *suffix) {
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++)
        if (g_str_equal(SUFFIXES[i].unit, OBJECTIVES[meter]->unit) &&
            word_matches(suffix, SUFFIXES[i].suffixes))
            return SUFFIXES[i].scale;
    return *suffix || meter == METER_TIME ? (double)NAN : 1;
}

bool goal_read_limit(const char *text, Goal *goal, GError **error) {
    g_auto(GStrv) sides = g_regex_split_simple("\\s*<?=\\s*", text, G_REGEX_RAW, 0);
    Meter meter = 0;
    Limit limit = {NAN, .text = text};
    if (g_strv_length(sides) == 2) {
        if (!read_meter(sides[0], &meter, error))
            return false;
        char *suffix;
        double number = g_ascii_strtod(sides[1], &suffix);
        limit.is_relative = suffix != sides[1] && g_str_equal(g_strstrip(suffix), "%");
        if (limit.is_relative)
            limit.most = number / 100 + (*sides[1] == '+' || *sides[1] == '-');
        else if (suffix != sides[1])
            limit.most = number * scale_of(meter, suffix);
    }
    if (!isfinite(limit.most))
        return fail(error, ERROR_USAGE,
                    "--limit '%s' is not like size=64KiB, speed=250ms or speed=105%%", text);
    if (goal->limits[meter].text)
        return fail(error, ERROR_USAGE, "--limit names '%s' twice", OBJECTIVES[meter]->name);
    goal->limits[meter] = limit;
    if (!goal_has(goal, meter))
        goal->meters[goal->meter_count++] = meter;
    return true;
}

char *goal_format(const Goal *goal) {
    GString *text = g_string_new(NULL);
    for (const Values *tier = goal->tiers; tier < goal->tiers + goal->tier_count; tier++) {
        const char *separator = text->len ? "," : "";
        for (const Meter *meter = goal->meters; meter < goal->meters + goal->meter_count; meter++) {
            if (tier->of[*meter] == 0)
                continue;
            g_string_append(text, separator);
            if (tier->of[*meter] < 1)
                g_string_append_printf(text, "%.3g*", tier->of[*meter]);
            g_string_append(text, OBJECTIVES[*meter]->name);
            separator = "+";
        }
    }
    for (Meter meter = 0; meter < METER_COUNT; meter++) {
        const Limit *limit = &goal->limits[meter];
        if (limit->text)
            g_string_append_printf(text, ";%s=%.9g%s", OBJECTIVES[meter]->name, limit->most,
                                   limit->is_relative ? "x" : "");
    }
    return g_string_free(text, false);
}

bool goal_needs_run(const Goal *goal) {
    for (unsigned i = 0; i < goal->meter_count; i++)
        if (OBJECTIVES[goal->meters[i]]->needs_run)
            return true;
    return false;
}

double goal_ceiling(const Goal *goal, Meter meter, double baseline) {
    const Limit *limit = &goal->limits[meter];
    return !limit->text         ? (double)INFINITY
           : limit->is_relative ? baseline + (limit->most - 1) * fabs(baseline)
                                : limit->most;
}

double goal_least_gain(const Goal *goal, unsigned tier) {
    double least = 0;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        least += goal->tiers[tier].of[meter] * OBJECTIVES[meter]->least_gain;
    return least;
}

Values weights_of(Meter meter) {
    Values weights = {};
    weights.of[meter] = 1;
    return weights;
}
