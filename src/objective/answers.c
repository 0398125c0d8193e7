/* One scanner finds numbers as C and Fortran print them. */
#include "objective/answers.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *end;
} Text;

typedef struct {
    double value;
    double last_digit; /* What one there is worth; 0 for a whole number. */
    size_t length;     /* 0 if no number starts here. */
} Number;

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at;
}

static const char *skip_sign(const char *at, const char *end) {
    return at + (at < end && (*at == '-' || *at == '+'));
}

static Number read_number(Text text) {
    const char *digits = skip_sign(text.at, text.end);
    const char *point = skip_digits(digits, text.end);
    const char *mark = point < text.end && *point == '.' ? skip_digits(point + 1, text.end) : point;
    if (mark - digits <= (mark > point))
        return (Number){};
    const char *power = mark < text.end && *mark && strchr("eEdD", *mark)
                            ? skip_sign(mark + 1, text.end)
                            : text.end;
    const char *end = skip_digits(power, text.end) > power ? skip_digits(power, text.end) : mark;
    g_autofree char *spelled = g_strdelimit(g_strndup(text.at, (size_t)(end - text.at)), "dD", 'e');
    double exponent = end > mark ? g_ascii_strtod(spelled + (mark + 1 - text.at), NULL) : 0;
    bool has_fraction = mark > point + 1;
    return (Number){g_ascii_strtod(spelled, NULL),
                    has_fraction ? pow(10, exponent - (double)(mark - point - 1)) : 0,
                    (size_t)(end - text.at)};
}

static bool numbers_agree(Text ours, Number expected, Text theirs, Number found, double tolerance) {
    if (expected.length == found.length && memcmp(ours.at, theirs.at, found.length) == 0)
        return true;
    double larger = MAX(fabs(expected.value), fabs(found.value));
    double digit = MIN(expected.last_digit, found.last_digit);
    return (expected.last_digit > 0 || found.last_digit > 0) && isfinite(larger) &&
           (fabs(expected.value - found.value) <= MAX(tolerance * larger, 1.001 * digit) ||
            larger < tolerance * tolerance);
}

static Text text_of(GBytes *bytes) {
    const char *start = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
    return (Text){start, start + g_bytes_get_size(bytes)};
}

static void skip_spaces(Text *text) {
    while (text->at < text->end && *text->at == ' ')
        text->at++;
}

bool answers_agree(GBytes *expected, GBytes *found, double tolerance) {
    if (tolerance == 0 || g_bytes_equal(expected, found))
        return g_bytes_equal(expected, found);
    for (Text ours = text_of(expected), theirs = text_of(found);;) {
        skip_spaces(&ours);
        skip_spaces(&theirs);
        if (ours.at == ours.end || theirs.at == theirs.end)
            return ours.at == ours.end && theirs.at == theirs.end;
        Number first = read_number(ours), second = read_number(theirs);
        if (first.length && second.length ? !numbers_agree(ours, first, theirs, second, tolerance)
                                          : first.length || second.length || *ours.at != *theirs.at)
            return false;
        ours.at += MAX(first.length, 1);
        theirs.at += MAX(second.length, 1);
    }
}

double answer_number(const char *text) {
    double last = NAN;
    for (Text rest = {text, text + strlen(text)}; rest.at < rest.end;) {
        Number number = read_number(rest);
        if (number.length && (rest.at == text || !g_ascii_isalpha(rest.at[-1])))
            last = number.value;
        rest.at += MAX(number.length, 1);
    }
    return last;
}
